"""Runs the real agent hosts through a scripted conversation."""
