"""The Slack app itself: its manifest, its tokens and meeting its owner."""
