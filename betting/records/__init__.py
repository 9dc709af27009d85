"""What a run of bets has been worth, and the proof of it."""
