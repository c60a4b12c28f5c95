"""Answers to questions about code, each a function of a view."""
