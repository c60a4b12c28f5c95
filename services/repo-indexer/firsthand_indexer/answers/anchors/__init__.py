"""The repository's side of the links from memory to code."""
