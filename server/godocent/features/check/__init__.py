"""Checks code and dependencies against the pinned versions."""
