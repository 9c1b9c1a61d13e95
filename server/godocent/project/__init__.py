"""One build, as a snapshot: its buffers, versions and loaded packages."""
