"""Formats made for graphs, and other libraries' objects."""
