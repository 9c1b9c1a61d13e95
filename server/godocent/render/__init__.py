"""Turns the model into Markdown, terminal text and JSON."""
