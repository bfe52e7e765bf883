import json
import os
import re
import shutil
import subprocess

import pytest

from gradeserver.api.changes import ChangedResult
from gradeserver.api.v1.urls import CALLS
from tests.gradeserver.api.calling import Api
from tests.support.school import make_user
from tests.support.sites import ROOT

MANUAL = (ROOT / "docs/api.md").read_text()


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def test_the_walk_through_prints_what_the_manual_says(live_server, background):
    if not (shutil.which("curl") and shutil.which("jq")):
        pytest.skip("curl and jq are not both installed")
    token = Api.of(make_user("teacher", is_staff=True)).token
    variables = os.environ | {"SITE": live_server.url, "TOKEN": token, "no_proxy": "*"}
    command = ["bash", "-euo", "pipefail", "-c", *blocks("sh")]
    done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=120)
    assert (done.stderr, done.returncode) == ("", 0)
    assert list(map(json.loads, done.stdout.splitlines())) == list(
        map(json.loads, blocks("text")[0].splitlines())
    )


def test_the_manual_lists_exactly_the_paths_that_exist():
    table = MANUAL.split("## Calls")[1].split("\n- ")[0]
    listed = set()
    for entry in re.split(r"[;|]", table):
        records, _, parts = (re.findall("`(.*?)`", each) for each in entry.partition(" with "))
        listed.update(records, (records[-1] + part for part in parts))
    assert listed == {re.sub(r"<\w+:(\w+)>", r"{\1}", route) for route in CALLS}


def test_the_sample_message_has_a_real_ones_fields():
    assert json.loads(blocks("json")[-1])["data"].keys() == ChangedResult.__annotations__.keys()
