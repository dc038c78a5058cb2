"""What every action shares. It knows nothing of any one feature."""
