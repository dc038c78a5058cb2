"""The MCP server, an extra. Only `costa mcp` imports it."""
