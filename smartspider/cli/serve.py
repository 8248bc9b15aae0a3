"""`smartspider serve`."""

import argparse
import ipaddress
import os
import socket

from smartspider.base import console
from smartspider.base.errors import UsageError, UserError

DEFAULT_PORT = 8000
_GRACE_SECONDS = 5


def serve(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=int, default=DEFAULT_PORT, metavar="N", help=f"0 takes any free one ({DEFAULT_PORT})")
    add("--host", default="127.0.0.1", metavar="ADDRESS", help="where to listen (127.0.0.1: this computer only)")
    add("--public-name", action="append", default=[], metavar="NAME", help="a host name to answer to; may be repeated")
    add("--allow-origin", action="append", default=[], metavar="ORIGIN", help="a site that may embed the search")
    add("--hide-collection", action="store_true", help="show the collection's pages only to those who can run crawls")
    add("--rate-limit", type=int, metavar="N", help="searches a minute for each client; 0 for any (120 when public)")
    add("--trusted-proxy", action="append", default=[], metavar="ADDRESS", help="whose X-Forwarded-For to believe")
    parser.set_defaults(run=_serve)


def _serve(arguments: argparse.Namespace) -> int:
    import uvicorn

    from smartspider.web.access import TOKEN_VARIABLE, Access
    from smartspider.web.app import create_app

    if not 0 <= arguments.port < 2**16:
        raise UsageError(f"--port cannot be {arguments.port}: give a number from 0 to 65535")
    if arguments.data.is_file():
        raise UserError(f"{arguments.data} is a file; give the collection's folder with --data")
    host = arguments.host.strip("[]")
    proxies = [_network(address) for address in arguments.trusted_proxy]
    access = Access(
        host,
        arguments.public_name,
        os.environ.get(TOKEN_VARIABLE),
        origins=arguments.allow_origin,
        hide_collection=arguments.hide_collection,
        rate_limit=arguments.rate_limit,
    )
    app = create_app(arguments.data, access, arguments.database)
    with _listen(host, arguments.port) as listener:
        _fetch_encoder(arguments)
        shown = f"[{host}]" if ":" in host else host
        console.say(f"Serving {arguments.data} at http://{shown}:{listener.getsockname()[1]}/ until Ctrl-C.")
        if not access.is_private and not access.has_token:
            console.say(f"Others can reach it, so it is read-only. Set ${TOKEN_VARIABLE} to run crawls from it.")
        if access.is_private and not access.has_token and arguments.hide_collection:
            console.say("--hide-collection hides nothing from this computer. Behind a proxy, give --public-name.")
        if access.rate_limit:
            console.say(f"Searches a minute for each client: {access.rate_limit:,}. A proxy must send X-Forwarded-For.")
        config = uvicorn.Config(
            app,
            log_level="warning",
            ws="none",
            timeout_graceful_shutdown=_GRACE_SECONDS,
            forwarded_allow_ips=proxies or None,  # uvicorn's own choice is loopback
        )
        uvicorn.Server(config).run([listener])
    return 0


def _network(address: str) -> str:
    try:
        return str(ipaddress.ip_network(address.strip("[]"), strict=False))
    except ValueError:
        raise UsageError(f"--trusted-proxy cannot be {address!r}: give an IP address or a CIDR network") from None


def _fetch_encoder(arguments: argparse.Namespace) -> None:
    """Now, as no visitor's search may start a download."""
    from indexer.errors import IndexerError
    from indexer.searcher import Searcher

    try:
        searcher = Searcher.open(arguments.data, database=arguments.database)
    except IndexerError:
        return  # the page says what is wrong with the model
    try:
        searcher.fetch_encoder()
    except IndexerError as error:
        console.say(f"Searches will go by words alone. {error}")


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise UserError(f"cannot listen on {host}, port {port}: {cause}; choose another --port or --host") from None
    # Connections inherit this. Without it, each answer on a kept connection waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
