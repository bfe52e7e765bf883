import pytest

from tests.support.school import make_user


@pytest.fixture
def administrator(db):
    return make_user("root", is_superuser=True)


@pytest.fixture
def email(settings):
    settings.EMAIL_CONFIGURED = True
