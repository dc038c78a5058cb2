"""The owner's files, read as notes, people, tasks and saved messages."""
