"""Telling public addresses from those of private networks."""

from ipaddress import IPv4Address, IPv6Address, IPv6Network
from typing import Any, cast

from scrapy.exceptions import CannotResolveHostError
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IResolutionReceiver
from zope.interface import implementer

from smartspider.base.phrases import phrase
from smartspider.crawl.fetch.failures import Refusal
from smartspider.urls.address import ip_literal
from smartspider.visits.outcomes import Cause

_NAT64 = IPv6Network("64:ff9b::/96")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        carried = (
            IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
        )
        if carried:
            return is_public(carried)
        if address.is_site_local or address.is_reserved:
            return False
    return address.is_global and not address.is_multicast


async def refuse_private(host: str, *, may_be_unknown: bool) -> None:
    addresses = [host] if ip_literal(host) else await _resolve(host)
    if not addresses and not may_be_unknown:
        raise CannotResolveHostError(host)
    for text in addresses:
        address = ip_literal(text.partition("%")[0])
        if not address or not is_public(address):
            raise Refusal(Cause.PRIVATE, phrase("fetch.private", host=host, address=text))


@implementer(IResolutionReceiver)
class _Addresses:
    def __init__(self) -> None:
        self._found: list[str] = []
        self.complete: Deferred[list[str]] = Deferred()

    def resolutionBegan(self, resolutionInProgress: Any) -> None:
        pass

    def addressResolved(self, address: Any) -> None:
        self._found.append(address.host)

    def resolutionComplete(self) -> None:
        self.complete.callback(self._found)


async def _resolve(host: str) -> list[str]:
    from twisted.internet import reactor

    receiver = _Addresses()
    cast("Any", reactor).nameResolver.resolveHostName(receiver, host)
    return await maybe_deferred_to_future(receiver.complete)
