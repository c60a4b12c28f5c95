"""Finds and ranks the candidates for a request."""
