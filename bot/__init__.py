"""Commands, views, charts and delivery."""
