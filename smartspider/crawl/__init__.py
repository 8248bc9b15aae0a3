"""One run of the crawler: what to fetch next, fetching it, and reporting on it."""
