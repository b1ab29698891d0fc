"""Rules that read a record of text as a whole: line templates, aligned tables and blocks."""
