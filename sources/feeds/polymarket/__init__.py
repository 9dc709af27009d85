"""Polymarket, a prediction market: a sharp price with no key."""
