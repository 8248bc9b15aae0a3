"""The web page and the API that `smartspider serve` starts. docs/web.md describes them."""
