"""From a Slack payload to a `Request`, kept on disk until it is answered."""
