"""A fictional manager's root, dated from today."""
