"""The devices, memory and process that the work runs on."""
