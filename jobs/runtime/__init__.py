"""Which tasks there are, when each is due, and what runs them."""
