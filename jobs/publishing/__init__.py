"""Deciding the tips, and calling for the news that chats are to get."""
