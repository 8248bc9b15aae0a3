"""Commands that replace those of `scrapy` inside this project."""
