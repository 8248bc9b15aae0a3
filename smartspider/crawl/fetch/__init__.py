"""Asking a site and reading its reply."""
