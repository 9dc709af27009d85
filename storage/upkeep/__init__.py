"""Backups, pruning, erasure, the audit, and a clock that has been wrong."""
