"""Takes in what a repository and other memory tools already hold, with no model."""
