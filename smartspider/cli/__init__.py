"""The `smartspider` command."""

from smartspider.cli.entry import main

__all__ = ["main"]
