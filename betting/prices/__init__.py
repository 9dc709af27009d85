"""Odds, markets and bookmakers, and what their prices say."""
