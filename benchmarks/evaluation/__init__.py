"""What owners say to COSTA on untidy notes, judged by code. See docs/evaluation.md."""
