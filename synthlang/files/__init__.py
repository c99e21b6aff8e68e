"""Bytes in and out: compression, encodings, tables and atomic writes."""
