"""The measures of a partition."""
