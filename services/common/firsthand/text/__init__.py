"""Decodes, dates and redacts text that people wrote."""
