import pytest

from tests.gradeserver.accounts.visitors import signed_in


@pytest.fixture
def teacher(school):
    return signed_in(school.teacher.user)


@pytest.fixture
def assistant(school):
    return signed_in(school.assistant.user)


@pytest.fixture
def outsider(school):
    return signed_in(school.outsider.user)
