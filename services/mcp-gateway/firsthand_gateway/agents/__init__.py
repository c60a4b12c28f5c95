"""Connects agent hosts: edits their settings files, and answers their hooks."""
