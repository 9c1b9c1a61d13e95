"""Pure readers of Go source: declarations, doc comments, examples, build constraints."""
