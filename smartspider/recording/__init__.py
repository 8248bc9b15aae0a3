"""Turning visits into rows. All that one page changes is committed together."""
