"""Telling a page's own text from its menus and trimmings."""
