"""ESPN's soccer scoreboard: football's fixtures, DraftKings's prices, and results at the whistle."""
