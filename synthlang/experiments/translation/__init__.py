"""Grids of translation models."""
