"""One run of the crawler: its options, its state, and how it reads replies and reports."""
