"""The rules of Go modules, with no I/O: go.mod, versions, paths, hashes and selection."""
