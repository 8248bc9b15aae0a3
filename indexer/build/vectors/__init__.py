"""Gives a model's passages their vectors, after its words are published."""
