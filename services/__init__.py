"""What a subscriber can ask and do, as functions from a chat to typed values. It holds no sentences."""
