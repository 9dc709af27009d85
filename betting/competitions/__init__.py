"""The competitions, and the rules and calendars that they are played by."""
