"""From what a user types to the words to score and the articles that may be shown."""
