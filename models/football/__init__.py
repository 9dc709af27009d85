"""Football models."""
