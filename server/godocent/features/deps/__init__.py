"""The project's dependencies: their versions, their state and why each is needed."""
