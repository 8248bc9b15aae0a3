"""Following subjects from day to day: watching, digests and alerts."""
