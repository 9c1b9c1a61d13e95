"""The Language Server Protocol server: converts, calls the library, converts back."""
