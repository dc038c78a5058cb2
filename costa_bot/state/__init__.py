"""SQLite outside the root. Losing it loses chat history and receipts, never knowledge."""
