import pytest

from gradeserver.api.access.throttling import counts_in
from questions.versions.variants import preparing

from .calling import Api
from .receiver import Receiver


@pytest.fixture(autouse=True)
def _forget_calls():
    counts_in.cache_clear()


@pytest.fixture(autouse=True)
def _small_pools(monkeypatch):
    """Making variants would otherwise take most of these tests' time."""
    monkeypatch.setattr(preparing, "POOL_SIZE", 30)


@pytest.fixture
def teacher(school):
    return Api.of(school.teacher)


@pytest.fixture
def student(school):
    return Api.of(school.student)


@pytest.fixture
def assistant(school):
    return Api.of(school.assistant)


@pytest.fixture
def outsider(school):
    return Api.of(school.outsider)


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server
