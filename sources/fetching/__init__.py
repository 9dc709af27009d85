"""Asking a source, and running its parser on the answer."""
