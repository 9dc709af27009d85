"""Words and figures in a chat's language, for the chat and the app alike."""
