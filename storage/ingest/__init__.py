"""Storing what sources report."""
