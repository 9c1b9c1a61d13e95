"""The cache's size, and the diagnosis of a set-up."""
