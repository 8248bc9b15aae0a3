"""Scoring articles. Each step takes and changes one `Scores`."""
