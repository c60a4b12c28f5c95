"""Decides which scopes a caller may read, and which input is accepted."""
