"""Finds the lessons in episodes, by patterns or a model, and keeps those that it can quote."""

from firsthand_authority.extraction.extractor import Extractor

__all__ = ["Extractor"]
