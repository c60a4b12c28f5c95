"""The resident gateway, which every front end calls."""
