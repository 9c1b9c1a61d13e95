"""What `go get` does to a whole build."""
