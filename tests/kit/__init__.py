"""What tests share: builders, and stand-ins for Telegram and the sources."""
