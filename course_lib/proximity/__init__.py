"""How near things are: distances between rows, and from rows to centers."""
