"""Tasks, saved messages and proposals as the owner is shown them, with their actions."""
