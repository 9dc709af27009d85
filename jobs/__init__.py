"""Collect, train, publish, settle, digest and backup, and their schedule."""
