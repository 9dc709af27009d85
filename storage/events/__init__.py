"""Reading events, with their facts, quotes and forecasts."""
