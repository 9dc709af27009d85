"""The publishers: what to request from each, and parsers from its bytes to reports."""
