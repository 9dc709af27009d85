"""Models of the AFL."""
