"""Reads outlines as if they ran, to learn which values reach which calls."""
