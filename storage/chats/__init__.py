"""Subscribers: their choices, their systems, and what they have been told."""
