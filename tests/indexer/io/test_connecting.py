"""The time limit of a PostgreSQL connection covers its handshake and nothing after it."""

import socket
import threading
from contextlib import closing, suppress

import pytest

from indexer.io.postgres import Server, driver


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
