"""Tasks, events and saved messages as the owner is shown them, wherever they appear."""
