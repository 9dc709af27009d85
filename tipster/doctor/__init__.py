"""`tipster doctor`: asking Telegram and each source once. It never opens the home."""
