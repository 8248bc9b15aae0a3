"""Builds a model: scan the articles, stem each distinct word, invert, fit TF-IDF, publish."""

from indexer.build.build import build_model

__all__ = ["build_model"]
