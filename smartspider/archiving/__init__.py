"""`crawl --warc`: every request and reply of a crawl, in a WARC file."""
