"""mcp-gateway: the operation table, and everything that agents and people talk to."""
