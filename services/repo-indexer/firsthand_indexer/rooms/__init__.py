"""Rooms: a task board and a channel for the agents that share a job on one machine."""
