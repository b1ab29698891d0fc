"""Filling in a column from its first few cells, in a frame or in a file."""
