"""ATG's pool games: their rules, what is known of a round, and how systems are built and settled."""
