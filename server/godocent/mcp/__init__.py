"""The Model Context Protocol server: converts, calls the library, converts back."""
