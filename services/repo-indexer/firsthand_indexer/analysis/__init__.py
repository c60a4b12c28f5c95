"""Code understanding: source text in, symbols and edges out. It reads no file and keeps no cache.

`parsing.parse` turns one file into facts, and `project.Project` resolves one file's facts against
all the others.
"""
