"""Firsthand."""
