"""Models of who wins a race. They train in TensorFlow, and score from saved weights without it."""
