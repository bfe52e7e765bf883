import gc
import os
from collections import defaultdict
from itertools import count

import pytest
from hypothesis import settings as hypothesis_settings

from questions.versions.variants import pools

pytest_plugins = [
    "tests.support.clock",
    "tests.support.school",
    "tests.support.services",
    "tests.support.sites",
    "tests.support.browser",
]

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _forget_pools():
    """Each test's database reuses the last one's ids."""
    pools.forget()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    places = defaultdict(count)
    for item in items:
        if {"embedded", "distributed", "postgres"} & set(item.fixturenames):
            item.add_marker("processes")
        if "browser" in item.fixturenames:
            item.add_marker("browser")
        for sampled in item.iter_markers("sampled"):
            if next(places[id(sampled)]) % sampled.args[0]:
                item.add_marker("slow")


def pytest_collection_finish():
    """Or each full garbage collection would walk every imported library and collected test again."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"A skipped test fails CI: {report.longrepr}"
    return report
