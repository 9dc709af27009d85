"""Training the models, and storing their forecasts."""
