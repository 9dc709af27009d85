"""The AFL's publishers."""
