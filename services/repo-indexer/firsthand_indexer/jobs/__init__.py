"""Runs work on files in other processes, and caches the results by content."""
