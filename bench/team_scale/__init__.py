"""A store of many memories in PostgreSQL, against a small one. See `__main__`."""
