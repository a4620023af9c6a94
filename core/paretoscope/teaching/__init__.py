"""The networks of the lessons, and the facts that their texts quote."""
