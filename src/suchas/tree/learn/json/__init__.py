"""The default method for JSON, where a value's path says nearly all: what is left is which items to take."""
