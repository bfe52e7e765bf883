import pytest


@pytest.fixture(autouse=True)
def _small_pools(monkeypatch):
    """No page or call needs a class's worth of variants, and making them would be much of these tests' time."""
    monkeypatch.setattr("questions.versions.variants.preparing.POOL_SIZE", 80)
