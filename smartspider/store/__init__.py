"""The collection's database. Functions take an open transaction, so a caller can commit several steps as one."""

from sqlalchemy import Connection, Row

from smartspider.store.database import Database

__all__ = ["Connection", "Database", "Row"]
