"""Running community algorithms over networks and seeds."""
