"""Strategies, and what happens to a tip from its publication to its start."""
