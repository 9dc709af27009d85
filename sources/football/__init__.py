"""The publishers of football's history."""
