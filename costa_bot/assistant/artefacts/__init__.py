"""Briefs and preps: code gathers the facts, and the model phrases them."""
