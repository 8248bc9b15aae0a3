"""Which site an address belongs to."""

from functools import cache
from typing import TYPE_CHECKING

from smartspider.urls.address import DEFAULT_PORTS, Address, ip_literal

if TYPE_CHECKING:
    from tldextract import TLDExtract


def site_name(address: Address) -> str:
    """The site that `address` would start as a seed."""
    host = address.host.removeprefix("www.")
    if host != address.host and is_public_suffix(host):
        host = address.host  # www.gov.uk is one site, not all of gov.uk
    return host + _port_suffix(address)


def is_stand_in(url: str) -> bool:
    """Whether an import made it up, for a record or a saved page that had no address."""
    return url.startswith(("http://record.invalid/", "http://saved.invalid/"))


def is_within(address: Address, site: str) -> bool:
    return site in enclosing_sites(address)


def _port_suffix(address: Address) -> str:
    return "" if address.port in DEFAULT_PORTS.values() else f":{address.port}"


def enclosing_sites(address: Address) -> list[str]:
    """Widest first, so that a subdomain's pages share the pace of the whole site."""
    labels = [address.host] if ip_literal(address.host) else address.host.split(".")
    return [".".join(labels[start:]) + _port_suffix(address) for start in reversed(range(len(labels)))]


@cache
def domain_splitter() -> "TLDExtract":
    """By the snapshot of the public suffix list that tldextract ships. It is never downloaded."""
    from tldextract import TLDExtract

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)


def is_public_suffix(host: str) -> bool:
    """Whether the names under `host` belong to many owners, as under `com`, `go.id` or `github.io`."""
    return "." not in host or not domain_splitter()(host).domain
