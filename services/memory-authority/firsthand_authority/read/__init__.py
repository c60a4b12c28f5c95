"""Answers questions about the store. Nothing here writes to it."""
