"""Cuts text into terms and passages."""
