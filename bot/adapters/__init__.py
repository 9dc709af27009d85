"""Where the chat takes place: Telegram, or a terminal."""
