"""Labels: their numbering, the forms in which others give them, and how alike two are."""
