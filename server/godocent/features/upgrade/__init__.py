"""What changes between two versions of a module, and what that breaks in the project."""
