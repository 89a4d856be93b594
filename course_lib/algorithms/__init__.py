"""The clustering methods, one to a file."""
