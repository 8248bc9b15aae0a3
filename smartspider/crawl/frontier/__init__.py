"""What a run fetches next."""
