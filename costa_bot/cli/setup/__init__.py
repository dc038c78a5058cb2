"""`costa setup`: a few questions, each answer tried at once and then kept."""
