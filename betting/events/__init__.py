"""Matches and pool rounds, and what sources say of them."""
