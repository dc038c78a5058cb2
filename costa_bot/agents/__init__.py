"""The one catalog of all that steers the model: agents, rules, notes, skills and commands."""
