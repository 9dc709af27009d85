"""Wagers, the bets on them, and the ledger."""
