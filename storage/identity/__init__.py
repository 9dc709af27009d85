"""Which team a name means, and which match a report means."""
