"""One file or folder a subject, each with its actions. None imports another."""
