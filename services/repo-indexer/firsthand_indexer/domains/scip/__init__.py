"""Edges from a compiler's index, which overrule parsed ones."""
