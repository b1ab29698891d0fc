"""One file at a time: bytes into text, delimited text into rows, and writing a file whole."""
