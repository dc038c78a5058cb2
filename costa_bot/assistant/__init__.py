"""`Costa`: routes a request to its action, runs that, and keeps the schedule."""
