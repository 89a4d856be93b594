"""Speed and memory beside the libraries that do the same. See docs/speed.md."""
