"""A made-up network for a command under test: a few names, all on loopback, and nothing else."""

import _socket
import errno
import socket
import ssl

import trustme


def only(names=(), ports=None):
    """For `prepare=`. `names` resolve to 127.0.0.1 and no other name resolves. `ports` maps each port that may be
    dialled to a test server's; the rest are refused without a connection being tried."""
    connect = socket.socket.connect_ex

    def resolve(host, port, *_):
        if host not in (*names, "127.0.0.1"):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", ("127.0.0.1", int(port or 0)))]

    def dial(self, address):
        if address[0] != "127.0.0.1" or address[1] not in (ports or {}):
            return errno.ECONNREFUSED
        return connect(self, ("127.0.0.1", ports[address[1]]))

    # Twisted has imported socket.getaddrinfo by name, so the function beneath it is the one to replace.
    _socket.getaddrinfo = resolve
    socket.socket.connect_ex = dial


def network(names, *sites, http=None, https=None):
    """The `prepare=` value that reaches `sites` on their own ports, and `http` and `https` on 80 and 443."""
    ports = {site.port: site.port for site in sites}
    ports |= {port: site.port for port, site in ((80, http), (443, https)) if site}
    return only, list(names), ports


class Authority:
    """A certificate authority, which a command trusts if it is given `environment`."""

    def __init__(self, folder):
        self._issuer = trustme.CA()
        self._issuer.cert_pem.write_to_path(folder / "authority.pem")
        self.environment = {"SSL_CERT_FILE": str(folder / "authority.pem")}

    def certify(self, *names):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._issuer.issue_cert(*names).configure_cert(context)
        return context
