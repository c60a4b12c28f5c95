"""A folder for each language, and the list of them."""
