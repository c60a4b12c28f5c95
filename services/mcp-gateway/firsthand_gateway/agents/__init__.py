"""Connects agents: their settings files, their hooks, and what Firsthand tells them unasked."""
