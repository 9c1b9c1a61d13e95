"""The tools, by subject. Each module lists its own in TOOLS."""
