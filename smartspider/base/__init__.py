"""What every other folder shares: errors, the console, and the article."""
