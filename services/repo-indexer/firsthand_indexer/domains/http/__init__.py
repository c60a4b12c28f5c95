"""Endpoints, their handlers and captured requests."""
