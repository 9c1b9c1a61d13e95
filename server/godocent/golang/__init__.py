"""Go's own rules, with no I/O: its syntax, its types and its modules."""
