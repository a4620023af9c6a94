"""Background jobs, the clock of a page, and what tabs share."""
