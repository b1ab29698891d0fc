"""Replacing values in text, and in files whose other bytes stay as they are."""
