"""The command line's inputs as batches of named documents."""
