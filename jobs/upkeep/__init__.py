"""Backups, the audit, and alerts to the operators."""
