"""Backtests and the papers' studies."""
