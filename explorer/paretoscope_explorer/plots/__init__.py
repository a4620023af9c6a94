"""Figures. They are handed data and know nothing of the state."""
