"""The one client that drives both the floor and the site."""

import json
import threading
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any

AT_ONCE = 12


@dataclass(frozen=True)
class Call:
    path: str
    headers: dict[str, str]
    body: bytes | None = None
    onward: str = ""  # how the address begins that a form must lead to


def api_call(path: str, token: str, body: Any = None) -> Call:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    return Call(path, headers, None if body is None else json.dumps(body).encode())


def send(connection: HTTPConnection, call: Call) -> bytes:
    connection.request("GET" if call.body is None else "POST", call.path, call.body, call.headers)
    response = connection.getresponse()
    reply = response.read()
    location = response.getheader("Location", "")
    worked = location.startswith(call.onward) if call.onward else response.status < 300
    if not worked:
        raise RuntimeError(f"{response.status} from {call.path}: {reply[:500]!r}")
    return reply


def send_all(port: int, calls: Iterable[Call], per_second: float = float("inf")) -> None:
    """As fast as the server allows, or at a steady rate."""
    numbered, turn, start = enumerate(calls), threading.Lock(), time.perf_counter()

    def keep_sending(_: int) -> None:
        connection = HTTPConnection("127.0.0.1", port)
        while True:
            with turn:
                number, call = next(numbered, (0, None))
            if call is None:
                return
            if (early := start + number / per_second - time.perf_counter()) > 0:
                time.sleep(early)
            send(connection, call)

    with ThreadPoolExecutor(AT_ONCE) as pool:
        list(pool.map(keep_sending, range(AT_ONCE)))
