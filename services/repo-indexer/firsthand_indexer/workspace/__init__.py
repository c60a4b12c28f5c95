"""Keeps each open work tree's view current. Everything that changes lives here."""
