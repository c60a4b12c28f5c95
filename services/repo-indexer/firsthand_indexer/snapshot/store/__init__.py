"""What is kept on disk for a work tree: the parse cache and the generations."""
