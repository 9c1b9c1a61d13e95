"""The handlers, by subject. Each module adds its own in `register`."""
