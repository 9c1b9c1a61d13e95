"""Which declarations a change can reach, found from their words with no type checking."""
