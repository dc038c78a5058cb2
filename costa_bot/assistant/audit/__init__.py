"""Seeing what the model is told, what it was told, and what is amiss. No model is called."""
