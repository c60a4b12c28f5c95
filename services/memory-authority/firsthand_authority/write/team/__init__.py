"""Founds a team, and changes who may use what. Each change is in the audit log."""
