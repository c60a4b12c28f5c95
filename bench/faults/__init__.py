"""Breaks a temporary installation in each way that we can think of, and shows what it cost."""
