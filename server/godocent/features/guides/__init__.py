"""Prose documentation: Markdown trees that are read, indexed and searched."""
