"""The Odds API: many bookmakers' live prices, and early scores. It is a second source, and it charges credits."""
