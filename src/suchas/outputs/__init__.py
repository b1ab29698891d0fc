"""Rows, written as typed columns in each output format."""
