"""Multi-objective community detection."""
