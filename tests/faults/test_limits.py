"""What is too large is refused by a real server that has too little memory to take it in."""

import re
import resource
import struct
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import requests

from gradeserver.core.workers.queues import QUEUES
from tests.questions.engine.spec.test_yaml_text import BOMB

from .crowd import Crowd
from .processes import children

SPARE_BYTES = 150 << 20
SIGN_IN = """
from django.test import Client
from gradeserver.accounts.models import User
from gradeserver.accounts.sessions import BACKEND
client = Client()
client.force_login(User.objects.get(username="admin"), BACKEND)
print(client.session.session_key)
"""


def cap_memory(pid):
    used = int(re.search(r"VmData:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())[1]) << 10
    resource.prlimit(pid, resource.RLIMIT_DATA, (used + SPARE_BYTES,) * 2)


def workbook_of_a_gigabyte():
    file = BytesIO()
    with (
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/sharedStrings.xml", "w") as part,
    ):
        for _ in range(1024):
            part.write(b" " * (1 << 20))
    return file.getvalue()


def test_each_limit_holds_under_a_memory_cap(embedded, settings):
    server = embedded.serve("--workers=1")
    crowd = Crowd(embedded)
    processes = children(server)
    for pid in processes:
        cap_memory(pid)
    roster = f"courses/{crowd.get('courses/')['results'][0]['id']}/roster/"
    submissions = f"attempt-items/{crowd.items['sample-0'][0]['id']}/submissions/"

    for path, kind in [(roster, "multipart/form-data; boundary=x"), (submissions, "application/json")]:
        connection = HTTPConnection("127.0.0.1", embedded.port, timeout=60)
        headers = {"Content-Type": kind, "Content-Length": str(10 << 30)}
        connection.request("POST", f"/api/v1/{path}", b"--x", crowd.headers | headers)
        assert connection.getresponse().status == 413

    book = workbook_of_a_gigabyte()
    understated = book.replace(struct.pack("<I", 1 << 30), struct.pack("<I", 1000))
    nested = {"data": '{"answers": ' + "[" * 1_000_000, "headers": {"Content-Type": "application/json"}}
    for path, request, cause in [
        (roster, {"files": {"file": book}}, "unpacks to over 30 MB"),
        (roster, {"files": {"file": understated}}, "isn't an .xlsx or .ods workbook"),
        (roster, {"files": {"file": b"\n" * (9 << 20)}}, "20,000"),
        (submissions, nested, "isn't valid JSON"),
        (submissions, {"json": {"answers": {"p": "(" * 1_000_000}}}, "characters"),
    ]:
        response = crowd.send("POST", path, **request)
        assert (response.status_code, cause in response.text) == (400, True), response.text

    cookies = {"sessionid": embedded.python(SIGN_IN), "csrftoken": "x" * 32}
    upload = {"data": {"csrfmiddlewaretoken": "x" * 32}, "files": {"uploads": ("bomb.yaml", BOMB)}}
    page = requests.post(
        f"{embedded.url}/admin/questions/bank/upload/", cookies=cookies, timeout=60, **upload
    )
    assert re.search("bomb.yaml: .*too large", page.text)

    # Two minutes' allowance, in case a minute ends meanwhile.
    replies = (crowd.send("POST", roster) for _ in range(2 * settings.API_CALLS_PER_MINUTE["heavy"] + 1))
    assert next(each for each in replies if each.status_code == 429).headers["Retry-After"]

    crowd.submit(crowd.items["sample-0"][0], "1")
    del processes[QUEUES.index("bulk")]  # it ends by itself after a backlog
    assert set(processes) <= set(children(server))
    assert "MemoryError" not in embedded.log.read_text()
