"""Go documentation for the exact version that a project builds with."""

__version__ = "0.1.0"
