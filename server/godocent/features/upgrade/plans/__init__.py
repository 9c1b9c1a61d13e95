"""Many modules at once: the update that builds, and the verdict on a branch."""
