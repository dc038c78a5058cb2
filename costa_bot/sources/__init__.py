"""The owner's working files, read as tasks, events, notes and saved messages."""
