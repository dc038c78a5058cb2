"""The terminal: arguments become a `Request`, and an `Outcome` becomes text or JSON."""
