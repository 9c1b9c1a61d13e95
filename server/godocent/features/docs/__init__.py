"""API documentation by name: packages, symbols and their examples."""
