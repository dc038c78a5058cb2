"""The app root: its layout, its zones, and how its files are read and changed."""
