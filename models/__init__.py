"""Forecasters. Each takes events and returns forecasts, and sees no database, clock or network."""
