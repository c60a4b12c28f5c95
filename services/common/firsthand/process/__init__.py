"""Starts, watches and stops the services' processes, and keeps their logs."""
