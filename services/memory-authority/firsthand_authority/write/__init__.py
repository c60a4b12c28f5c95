"""Appends to the record: memories, episodes and corrections. Only a purge deletes."""
