"""What models and markets expect, and the board that strategies decide from."""
