"""A copy of the store that any number of gates share, in PostgreSQL with pgvector."""
