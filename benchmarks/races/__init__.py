"""One file for each method. Each has `races()`, which yields `Race`s."""
