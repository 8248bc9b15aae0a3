"""Scripts that make the models which SmartSpider ships."""
