"""Asks a configured model for the lessons in each episode, and keeps those that it can quote."""

from firsthand_authority.extraction.extractor import Extractor

__all__ = ["Extractor"]
