"""Finds symbols by name and walks their edges, for answers and domains alike."""
