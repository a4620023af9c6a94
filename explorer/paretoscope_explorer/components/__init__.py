"""The pieces of a page that Panel does not have."""
