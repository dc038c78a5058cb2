"""The tool loop, and the adapter that connects it to Claude."""
