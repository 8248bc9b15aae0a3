"""The public suffix list, from the snapshot that tldextract ships. It is never downloaded."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tldextract import TLDExtract


@cache
def domain_splitter() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)


def is_public_suffix(host: str) -> bool:
    """Whether the names under `host` belong to many owners, as under `com`, `go.id` or `github.io`."""
    return "." not in host or not domain_splitter()(host).domain
