"""The store as an SQLite file: its connections, journal, copies and migrations."""
