"""Turning a chat's news into messages, and sending them."""
