"""Decides whether the best candidate is STRONG."""
