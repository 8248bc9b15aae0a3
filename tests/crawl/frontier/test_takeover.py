"""Leases and sites of runs that fall silent, and transactions that an outage cuts."""

import asyncio
from contextlib import contextmanager

import pytest
from sqlalchemy import select, text, update

from smartspider.collection import queueing, runs
from smartspider.crawl.writer import Writer
from smartspider.store import Database, claims, frontier, options, schema
from smartspider.store.database import Outage
from smartspider.urls import parse_address
from smartspider.visits.scope import Scope
from tests.support.command import on_both_databases


@on_both_databases
def test_a_silent_machines_site_is_taken_over_but_not_by_a_run_that_was_cut_off_itself(collection):
    scope = Scope([parse_address("http://site.test/")], (), (), False)
    with collection.open() as database, database.write() as connection:

        def fall_silent(*ids):
            earlier = schema.runs.c.heartbeat - runs.SILENCE_SECONDS - 1
            connection.execute(update(schema.runs).where(schema.runs.c.id.in_(ids)).values(heartbeat=earlier))

        far, near = runs.begin(connection), runs.begin(connection)
        connection.execute(update(schema.runs).where(schema.runs.c.id == far).values(machine="elsewhere"))
        queueing.plant_seeds(connection, [scope.target("http://site.test/")])
        assert frontier.lease_pages(connection, far, "site.test", 5)
        claims.take(connection, far, ["site.test"])
        claims.note_gaps(connection, {"site.test": 100})
        assert runs.keep_alive(connection, near) == (1, 0)
        fall_silent(far, near)
        assert runs.keep_alive(connection, near) == (1, 0)
        assert not frontier.lease_pages(connection, near, "site.test", 5)
        assert runs.keep_alive(connection, near) == (0, 1)
        assert frontier.lease_pages(connection, near, "site.test", 5)
        holder, pause = claims.look_up(connection, ["site.test"])["site.test"]
        assert holder is None and 90 < pause <= 100


@pytest.mark.parametrize("committed", [False, True])
def test_a_transaction_that_loses_its_connection_happens_once(tmp_path, postgres, committed):
    attempts, rollbacks = [], []

    def work(connection):
        attempts.append(options.count_change(connection))
        if len(attempts) == 1 and not committed:
            connection.execute(text("SELECT pg_terminate_backend(pg_backend_pid())"))
        return attempts[-1]

    with Database.open(tmp_path, create=True, url=postgres.new_database()) as database:
        writer = Writer(database, database.transact(runs.begin), None, None, lambda: rollbacks.append(1))
        if committed:
            lose_the_answer_to_one_commit(database)
        assert asyncio.run(writer.transact(work)) == 1
        assert (len(attempts), len(rollbacks)) == ((1, 0) if committed else (2, 1))
        assert database.transact(lambda connection: connection.scalar(select(schema.collection.c.changes))) == 1
        writer.close(lambda: None)


def lose_the_answer_to_one_commit(database):
    write = database.write

    @contextmanager
    def write_and_fail():
        database.write = write
        with write() as connection:
            yield connection
        raise Outage("the line dropped")

    database.write = write_and_fail
