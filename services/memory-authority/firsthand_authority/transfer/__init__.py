"""Moves the store as a whole: export, import, backup and restore."""
