"""The verbs. Each is defined once, with its help, and `table` gathers them."""
