"""Turns what a user typed into nodes of any domain, and nodes back into names."""
