"""The review page, for the person who owns the memory."""
