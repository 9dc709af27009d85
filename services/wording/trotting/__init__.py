"""Pool games in words, for the chat and the app alike."""
