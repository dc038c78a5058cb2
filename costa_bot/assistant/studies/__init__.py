"""Long jobs: the model reads notes in batches, and only what code has checked is kept."""
