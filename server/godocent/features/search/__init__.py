"""Search by task or by name: symbols that the project can call, and packages."""
