"""Derived caches: everything here can be rebuilt from originals."""
