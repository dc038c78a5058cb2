"""Every change as a commit: applying, parking for review, and undoing."""
