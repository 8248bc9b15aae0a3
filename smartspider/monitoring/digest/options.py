"""The choices that a digest offers, in a module that is cheap to import."""

FORMATS = {"markdown": "md", "html": "html", "json": "json"}  # with their files' endings
LANGUAGES = ("en", "id")
USUAL_PERIOD = "24h"
USUAL_LIMIT = 50  # stories under each topic
