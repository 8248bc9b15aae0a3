"""Downloader middlewares: what must hold for every request."""
