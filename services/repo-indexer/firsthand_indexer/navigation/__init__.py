"""Walks the edges of a view and describes symbols, for answers and domains alike."""
