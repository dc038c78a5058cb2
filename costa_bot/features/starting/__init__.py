"""Making a root, or adopting a folder of notes as one."""
