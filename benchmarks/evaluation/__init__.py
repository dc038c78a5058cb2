"""Requests to the configured model on the sample root, judged by code. See docs/models.md."""
