"""A process solves each pool once, however many students arrive together."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connection, transaction

from questions.versions.variants import pools
from tests.support import specs

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def variant(school):
    variant = school.question(specs.UPDATE).version.variants.earliest("pk")
    pools.forget()
    return variant


def parameters_of(variant):
    try:
        return pools.posed(variant.version_id, variant.pk).parameters
    finally:
        connection.close()


def before_solving(monkeypatch, action):
    solve_pool = pools.solve_pool
    monkeypatch.setattr(pools, "solve_pool", lambda *pool: (action(), solve_pool(*pool))[1])


def test_threads_that_need_one_pool_solve_it_once(variant, monkeypatch):
    solved = []
    before_solving(monkeypatch, lambda: solved.append(time.sleep(0.2)))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(parameters_of, [variant] * 4)) == [variant.parameters] * 4
    assert len(solved) == 1


def test_a_transaction_does_not_wait_for_a_thread_that_may_be_waiting_for_it(variant, monkeypatch):
    begun, committed, waits = Event(), Event(), []

    def wait_for_commit():
        if not begun.is_set():
            begun.set()
            waits.append(committed.wait(10))

    before_solving(monkeypatch, wait_for_commit)
    with ThreadPoolExecutor(1) as threads:
        threads.submit(parameters_of, variant)
        begun.wait(10)
        with transaction.atomic():
            assert pools.posed(variant.version_id, variant.pk).parameters == variant.parameters
        committed.set()
    assert waits == [True]
