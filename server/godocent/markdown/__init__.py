"""Markdown and MDX as sections of plain Markdown. Pure code, which guides and pages both use."""
