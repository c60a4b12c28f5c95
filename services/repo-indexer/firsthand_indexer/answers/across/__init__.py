"""Joins the graphs of this machine's repositories, for one question."""
