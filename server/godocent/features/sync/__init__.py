"""Fetching ahead of need: for work offline, and when the module index tells of a release."""
