"""Full-text search over the root."""
