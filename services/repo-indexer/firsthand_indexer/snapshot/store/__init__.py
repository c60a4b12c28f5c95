"""Stores generations on disk, and looks records up in them."""
