"""Answers to questions about a repository. Each is a function of a view."""
