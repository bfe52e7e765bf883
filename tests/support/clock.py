from datetime import UTC, datetime

import pytest
from django.utils import timezone


class Clock:
    def __init__(self):
        self.now = datetime(2027, 3, 1, 9, tzinfo=UTC)

    def advance(self, delta):
        self.now += delta


@pytest.fixture
def clock(monkeypatch):
    """The site's time, which moves only when the test says."""
    clock = Clock()
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    return clock
