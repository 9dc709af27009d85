"""Reading what people type, for the chat and the app alike."""
