"""Tools for handing out the course."""
