"""Slack's Web API and message format: the one writer, the reader, and their failures."""
