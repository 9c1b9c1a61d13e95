"""Everything that reads the network or Go's own folders."""
