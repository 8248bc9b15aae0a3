"""The crawler: seeds and a topic in, a database of articles out."""
