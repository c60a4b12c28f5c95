"""Reads the catalogs of running databases. It never writes, and never reads a row of data."""
