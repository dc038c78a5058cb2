"""From events and an `Outcome` to Slack messages, each posted once."""
