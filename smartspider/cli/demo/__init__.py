"""A small site to try SmartSpider on, with its topic: articles on web design, others that are not, and copies."""
