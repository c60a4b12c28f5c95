"""The code that calls endpoints: over HTTP, by RPC or through a queue."""
