"""Answers about a position in a file: hover, definition, completion and signature help."""
