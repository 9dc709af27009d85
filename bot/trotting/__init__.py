"""V75 and the other pool games in the chat."""
