"""A PostgreSQL connection: its TLS, and a time limit that covers its handshake and nothing after it."""

import socket
import threading
from contextlib import closing, suppress

import pytest
import trustme

from indexer.io.postgres import Server, ServerProblem, driver
from smartspider import Collection, UserError
from tests.support.postgres import Postgres


@pytest.mark.parametrize("sslmode", ["disable", "prefer", "require"])
@pytest.mark.parametrize("answer", [b"", b"S"], ids=["silent", "silent after offering TLS"])
def test_a_server_that_falls_silent_times_out(sslmode, answer):
    def answer_and_wait():
        with listener.accept()[0] as peer, suppress(OSError):
            peer.recv(8)
            peer.sendall(answer)
            while peer.recv(4096):
                pass

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer_and_wait, daemon=True).start()
        server = Server.chosen(f"postgresql://ann@127.0.0.1:{listener.getsockname()[1]}/news?sslmode={sslmode}")
        with pytest.raises(driver().InterfaceError) as failure:
            server.connect(0.1)
    assert "does not answer (timed out)" in server.explain(failure.value)


def test_a_statement_may_outlast_the_time_limit_over_tcp_and_a_unix_socket(postgres):
    url = postgres.url("postgres")
    ((folder,),) = postgres.query(url, "SHOW unix_socket_directories")
    over_tcp = Server.chosen(url)
    with closing(over_tcp.connect(2)) as first, closing(over_tcp._replace(host=folder).connect(2)) as second:
        assert first.run("SELECT inet_client_addr() IS NULL FROM pg_sleep(2.1)")[0] == [False]
        assert second.run("SELECT inet_client_addr() IS NULL")[0] == [True]


@pytest.fixture(scope="module")
def with_tls(tmp_path_factory):
    """A server whose certificate names 127.0.0.1 alone, and a folder with its authority and another."""
    good, folder = trustme.CA(), tmp_path_factory.mktemp("roots")
    good.cert_pem.write_to_path(folder / "good")
    trustme.CA().cert_pem.write_to_path(folder / "bad")
    with closing(Postgres(good.issue_cert("127.0.0.1"))) as server:
        yield server, folder


@pytest.mark.parametrize("named_by", ["address", "variable", "default file"])
@pytest.mark.parametrize(
    ("sslmode", "roots", "host", "expected"),
    [
        ("disable", "bad", "127.0.0.1", False),
        ("allow", "bad", "127.0.0.1", True),
        ("prefer", "bad", "127.0.0.1", True),
        ("require", None, "127.0.0.1", True),
        ("require", "good", "localhost", True),
        ("require", "bad", "127.0.0.1", "not trusted"),
        ("verify-ca", "good", "localhost", True),
        ("verify-ca", "bad", "127.0.0.1", "not trusted"),
        ("verify-ca", None, "127.0.0.1", "not trusted"),
        ("verify-full", "good", "127.0.0.1", True),
        ("verify-full", "good", "localhost", "mismatch"),
        ("verify-full", "bad", "127.0.0.1", "not trusted"),
    ],
)
def test_the_certificate_is_verified_as_sslmode_says(
    with_tls, tmp_path, monkeypatch, named_by, sslmode, roots, host, expected
):
    postgres, folder = with_tls
    url = f"{postgres.url('postgres')}?sslmode={sslmode}&host={host}"
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PGSSLROOTCERT", str(folder / roots) if roots and named_by == "variable" else "")
    if roots and named_by == "address":
        url += f"&sslrootcert={folder / roots}"
    if roots and named_by == "default file":
        (tmp_path / ".postgresql").mkdir()
        (tmp_path / ".postgresql/root.crt").write_bytes((folder / roots).read_bytes())
    query = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
    if isinstance(expected, bool):
        assert postgres.query(url, query) == [(expected,)]
    else:
        with pytest.raises(ServerProblem, match=expected):
            postgres.query(url, query)


def test_a_collection_works_over_tls_and_names_a_certificate_at_fault(with_tls, tmp_path):
    postgres, folder = with_tls
    url = f"{postgres.new_database()}?sslmode=require&sslrootcert="
    news = Collection(tmp_path, f"{url}{folder}/good")
    news.add({"url": "https://a.test/1", "title": "Gaji", "text": "Gaji guru naik tahun depan."})
    assert news.index() == 1
    for roots, complaint in [
        (folder / "bad", "not trusted"),
        ("system", "not trusted"),
        (folder / "no", "cannot read"),
    ]:
        for call in (Collection.status, Collection.index):
            with pytest.raises(UserError, match=complaint):
                call(Collection(tmp_path, f"{url}{roots}"))
