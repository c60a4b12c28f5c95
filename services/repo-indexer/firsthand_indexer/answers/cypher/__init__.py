"""Runs a user's Cypher statement against Kuzu, read-only and within limits."""
