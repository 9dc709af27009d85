"""Polymarket, a prediction market: a sharp price for football and the NBA, with no key."""
