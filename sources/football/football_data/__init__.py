"""football-data.co.uk: results, odds and fixtures. It is football's primary source."""
