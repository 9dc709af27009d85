"""ATG's racing API."""
