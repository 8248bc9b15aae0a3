"""Search a SmartSpider model from the command line."""
