from urllib.parse import urlencode

import pytest
from django.test import Client
from django.urls import reverse

from tests.support.school import work


def url(name, *records):
    return reverse(f"admin:grading_{name}", args=[record.pk for record in records])


class Staff:
    """A signed-in member, who follows redirects and lets the workers finish after each change."""

    def __init__(self, member):
        self.user = member.user

    @property
    def client(self):
        """Signed in afresh, since a session runs out when a test moves the clock."""
        client = Client()
        client.force_login(self.user)
        return client

    def get(self, name, *records, **query):
        return self.client.get(f"{url(name, *records)}?{urlencode(query)}", follow=True)

    def post(self, name, *records, query=(), **data):
        response = self.client.post(f"{url(name, *records)}?{urlencode(query)}", data, follow=True)
        work()
        return response


@pytest.fixture
def staff():
    return Staff


@pytest.fixture
def teacher(staff, school):
    return staff(school.teacher)
