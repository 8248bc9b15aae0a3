"""A period's new articles as stories, with the words that are rising and a chart by day."""
