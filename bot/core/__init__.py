"""What every command works with: its context, routing, replies and language."""
