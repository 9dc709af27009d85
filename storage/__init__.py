"""SQLite: facts as of an instant, tips, chats, the ledger and the outbox."""
