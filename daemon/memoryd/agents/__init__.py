"""The daemon's side of coding agents: the MCP server, and the events that their hooks send."""
