"""ESPN's unofficial JSON: every sport's scoreboard, and the NBA's box scores and closing lines."""
