"""Readers of the lists, tables and ontologies that users already have. Each is imported only when it is needed."""
