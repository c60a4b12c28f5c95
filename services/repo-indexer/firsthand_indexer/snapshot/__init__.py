"""Immutable views of a work tree's graph, and how they are stored."""
