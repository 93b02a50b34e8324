"""Unofficial versions of modern games. Each is a module of its own, as is the variant `witch`."""
