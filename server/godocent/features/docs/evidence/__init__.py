"""Each kind of evidence for what took the place of a name."""
