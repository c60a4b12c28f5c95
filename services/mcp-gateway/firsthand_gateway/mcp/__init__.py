"""Offers the operation table to agents as MCP tools."""
