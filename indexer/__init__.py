"""Articles in, a saved model out, and searching that model."""
