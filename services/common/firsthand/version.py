"""The release number, shared by the package and every service."""

__version__ = "0.3.0"
