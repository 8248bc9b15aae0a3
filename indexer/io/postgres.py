"""Reaching a PostgreSQL server."""

import argparse
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self
from urllib.parse import parse_qsl, unquote

from indexer.errors import IndexerError

if TYPE_CHECKING:
    from socket import socket

VARIABLE = "SMARTSPIDER_DATABASE"
CONNECT_SECONDS = 10.0

_SCHEME = r"postgres(?:ql)?(?:\+\w+)?://"
# A password runs to the last @, so one that holds @, / or # works without being escaped.
_URL = re.compile(
    _SCHEME + r"(?:(?P<user>[^:/?]*)(?::(?P<password>.*))?@)?(?P<host>\[[^]]*]|[^:/?@]*)(?::(?P<port>\d{1,5}))?"
    r"(?:/(?P<dbname>[^/?]*))?(?:\?(?P<query>.*))?",
    re.IGNORECASE,
)
_PASSWORD = re.compile(rf"({_SCHEME}[^:/\s]*:)\S*(?=@)|(?<=[?&]password=)[^&\s]*", re.IGNORECASE)
# With a scheme, even a mistyped one, or with user:password@.
_LIKE_AN_ADDRESS = re.compile(r"postgres(?:ql)?(?:\+\w+)?:|[^/\\:]{2,}:(?://|.*@)", re.IGNORECASE)
_FORM = "write it as postgresql://user:password@host:5432/name, or leave it out to use SQLite"
_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
# By SQLSTATE or its first characters (PostgreSQL's manual, appendix A).
_OUTAGES = ("08", "57P01", "57P02", "57P03", "25P03", "53300")
_DAMAGE = ("XX001", "XX002", "58P01", "42P01")  # garbled data or index, a lost file, a lost table
_REMEDIES = {
    "28": "the server refused this user or password",
    "3D000": "that database does not exist; make it with `createdb`",
    "3F000": "this user has no schema to make tables in; make it the database's owner",
    "42501": "this user lacks a permission; make it the database's owner",
    "53100": "the server's disk is full; free some space and run the same command again",
    "25006": "the server is read-only; name the primary server",
}


class ServerProblem(IndexerError):
    """A line for the user. It never holds the password."""


class Server(NamedTuple):
    user: str
    password: str | None
    host: str  # or the folder of a Unix socket
    port: int
    dbname: str
    sslmode: str
    sslrootcert: str | None

    @classmethod
    def chosen(cls, url: str | None = None) -> Self | None:
        """The server that `url` names, by default $SMARTSPIDER_DATABASE. None, for an empty one, means SQLite."""
        url = (os.environ.get(VARIABLE, "") if url is None else url).strip()
        if not url:
            return None
        if not (found := _URL.fullmatch(url)) or int(found["port"] or 0) > 65535:
            raise ServerProblem(f"the database's address is not understood; {_FORM}")
        parts = {name: unquote(value) for name, value in found.groupdict().items() if value and name != "query"}
        parts |= dict(parse_qsl(found["query"] or ""))
        sslmode, port = parts.get("sslmode") or os.environ.get("PGSSLMODE") or "prefer", parts.get("port", "5432")
        if parts.keys() - set(cls._fields) or sslmode not in _SSL_MODES or not port.isdecimal():
            raise ServerProblem(f"after ?, a database's address takes only {', '.join(cls._fields)}, as libpq does")
        import getpass

        user = parts.get("user") or os.environ.get("PGUSER") or getpass.getuser()
        password = parts.get("password") or os.environ.get("PGPASSWORD")
        host = parts.get("host", "localhost").strip("[]")
        roots = parts.get("sslrootcert") or os.environ.get("PGSSLROOTCERT")
        return cls(user, password, host, int(port), parts.get("dbname", user), sslmode, roots)

    def __repr__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"postgresql://{self.user}@{host}:{self.port}/{self.dbname}"

    def connect(self, timeout: float = CONNECT_SECONDS) -> Any:
        """A pg8000 connection. Only connecting has a time limit, since a statement may wait long for a lock."""
        import socket
        import ssl
        import threading

        pg8000, tls, is_late = driver(), self._tls(), threading.Event()

        def hang_up() -> None:
            is_late.set()
            with suppress(OSError):
                twin.shutdown(socket.SHUT_RDWR)

        watchdog = threading.Timer(timeout, hang_up)
        try:
            # TLS takes over the socket that it is given, so the watchdog needs one of its own.
            with self._open_socket(timeout) as twin:
                watchdog.start()
                return pg8000.Connection(
                    self.user, self.host, self.dbname, password=self.password or "", sock=twin.dup(), ssl_context=tls
                )
        except ssl.SSLCertVerificationError as error:
            raise ServerProblem(
                f"cannot use {self}: its certificate is not trusted ({error.verify_message.rstrip('.')}); "
                f"check the host's name, and sslrootcert ({self._roots() or 'system'})"
            ) from None
        # A KeyError or a UnicodeError comes from the answer of some other kind of server.
        except (OSError, KeyError, UnicodeError, pg8000.InterfaceError) as error:
            if is_late.is_set():
                raise pg8000.InterfaceError("timed out") from None
            if isinstance(error, pg8000.InterfaceError):
                raise
            raise pg8000.InterfaceError(f"no PostgreSQL handshake: {error}") from error
        finally:
            watchdog.cancel()

    def explain(self, error: BaseException) -> str | None:
        """The cause and remedy of a driver's error, if it is one that the user can mend."""
        code = sqlstate(error)
        remedy = next((text for start, text in _REMEDIES.items() if code.startswith(start)), None)
        if is_damage(error):
            remedy = (
                f"it is damaged ({error.args[0].get('M')}); restore a backup, "
                "or get the indexed articles back into an empty database with `smartspider import DATA/model`"
            )
        if not code and "refuses SSL" in str(error):
            remedy = "the server refuses SSL; turn it on there, or leave out sslmode"
        if not remedy and is_outage(error):
            cause = error.args[0].get("M") if code else getattr(error.__cause__, "strerror", None) or error
            remedy = f"the server does not answer ({cause}); check the address and that it runs, and try again"
        return remedy and f"cannot use {self}: {remedy}"

    def _open_socket(self, timeout: float) -> "socket":
        import socket

        if self.host.startswith("/"):
            if not hasattr(socket, "AF_UNIX"):
                raise ServerProblem("this system has no Unix sockets; name the database's host")
            with socket.socket(socket.AF_UNIX) as local:
                local.settimeout(timeout)
                local.connect(f"{self.host}/.s.PGSQL.{self.port}")
                opened = local.dup()
        else:
            opened = socket.create_connection((self.host, self.port), timeout)
            opened.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            with suppress(AttributeError, OSError):  # not every system has them all
                opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 30)
                opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 5)
        opened.settimeout(None)
        return opened

    def _tls(self) -> Any:
        """pg8000 takes None for "if the server offers it", and True for "without checking the certificate"."""
        if self.host.startswith("/") or self.sslmode == "disable":
            return False
        roots = self._roots()
        if self.sslmode in ("allow", "prefer") and roots != "system":
            return None
        if self.sslmode == "require" and not roots:
            return True
        import ssl

        try:
            context = ssl.create_default_context(cafile=None if roots == "system" else roots)
        except OSError as error:
            raise ServerProblem(f"cannot read sslrootcert {roots}: {error.strerror}") from None
        # Anyone can get a certificate from the system's authorities, so there only the name proves anything.
        context.check_hostname = self.sslmode == "verify-full" or (roots == "system" and self.sslmode != "verify-ca")
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # newer Pythons ask more of a certificate than libpq does
        return context

    def _roots(self) -> str | None:
        """sslrootcert, else libpq's default file if it exists (PostgreSQL's manual, "SSL Support")."""
        usual = os.path.expandvars(r"%APPDATA%\postgresql\root.crt") if os.name == "nt" else "~/.postgresql/root.crt"
        path = os.path.expanduser(self.sslrootcert or usual)  # noqa: PTH111 - no error without a home
        return path if self.sslrootcert or os.path.isfile(path) else None  # noqa: PTH113


def driver() -> Any:
    try:
        import pg8000
    except ImportError:
        raise ServerProblem(
            'PostgreSQL needs an extra; in the project\'s folder, run: pip install ".[postgres]"'
        ) from None
    return pg8000


def sqlstate(error: BaseException) -> str:
    return str(error.args[0].get("C", "")) if error.args and isinstance(error.args[0], dict) else ""


def is_damage(error: BaseException) -> bool:
    return sqlstate(error) in _DAMAGE


def is_outage(error: BaseException) -> bool:
    code = sqlstate(error)
    return code.startswith(_OUTAGES) if code else isinstance(error, driver().InterfaceError)


def without_password(text: str) -> str:
    return _PASSWORD.sub(lambda found: (found[1] or "") + "***", text)


def is_like_an_address(text: str) -> bool:
    return bool(_LIKE_AN_ADDRESS.match(text))


def data_folder(text: str) -> Path:
    """For argparse. An address is refused without being repeated, because it may hold a password."""
    if is_like_an_address(text):
        raise argparse.ArgumentTypeError(
            "that is an address, not a folder; a server is named as postgresql://user@host/name, with --database"
        )
    return Path(text).expanduser()
