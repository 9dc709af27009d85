"""ESPN's unofficial JSON: the NBA's games, lines and box scores, and football in `soccer`."""
