"""Builds a model, or brings one up to date."""

from indexer.build.build import build_model

__all__ = ["build_model"]
