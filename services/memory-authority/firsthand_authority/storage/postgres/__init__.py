"""The store in PostgreSQL, which several authorities can serve at once."""
