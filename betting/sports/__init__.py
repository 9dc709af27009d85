"""What only one sport knows."""
