"""What the indexer reads and prints, and the plumbing that the crawler shares with it."""
