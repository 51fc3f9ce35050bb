"""Names, scopes, imports, and the graph of what needs what."""
