"""One POST to an address that a teacher chose, which must not become a way into the server's own network."""

import socket
import threading
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPException
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from django.conf import settings
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import ConnectTimeoutError, HTTPError
from urllib3.util import Url, parse_url

TIMEOUT_SECONDS = 10  # to connect, and again for the whole exchange
MOST_ADDRESSES = 2
NAT64 = IPv6Network("64:ff9b::/96")
PRIVATE = "Refused: the address is private, and the operator hasn't allowed private addresses."


@dataclass(frozen=True, slots=True)
class Outcome:
    text: str
    status: int | None = None

    @property
    def delivered(self) -> bool:
        return self.status is not None and 200 <= self.status < 300


def is_allowed(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):  # these three kinds each lead to an IPv4 address
        ip = IPv4Address(ip.packed[12:]) if ip in NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
    special = ip.is_multicast or ip.is_reserved or (isinstance(ip, IPv6Address) and ip.is_site_local)
    return settings.WEBHOOKS_ALLOW_PRIVATE or (ip.is_global and not special)


def post(address: str, body: bytes, headers: Mapping[str, str]) -> Outcome:
    """No redirect is followed, no proxy is used, and only the reply's status is read."""
    try:
        url = parse_url(address)
        connection = _connect(url)
        if connection is None:
            return Outcome(PRIVATE)
        with closing(connection):
            status = _exchange(connection, url, body, headers)
    except (TimeoutError, ConnectTimeoutError) as error:
        cause = error.__cause__ or error
        return Outcome(
            "No reply in time." if isinstance(cause, TimeoutError) else f"Couldn't connect: {cause}"
        )
    except HTTPException:  # its text would repeat whatever the other side sent
        return Outcome("The reply was cut short, or wasn't HTTP.")
    except (OSError, HTTPError, ValueError) as error:
        return Outcome(f"Couldn't connect: {error}")
    return Outcome(f"HTTP {status}" + (": redirects aren't followed." if 300 <= status < 400 else ""), status)


def _connect(url: Url) -> HTTPConnection | None:
    """Connects to the very address that was checked, since a second look-up could give another."""
    host, secure = (url.host or "").strip("[]"), url.scheme == "https"
    port = url.port or (443 if secure else 80)
    found = [str(each[4][0]) for each in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    allowed = [each for each in found if is_allowed(each)][:MOST_ADDRESSES]
    for ip in allowed:
        connection = (
            HTTPSConnection(ip, port, timeout=TIMEOUT_SECONDS, server_hostname=host)
            if secure
            else HTTPConnection(ip, port, timeout=TIMEOUT_SECONDS)
        )
        try:
            connection.connect()
        except ConnectTimeoutError:  # urllib3 counts a refused connection as one
            if ip == allowed[-1]:
                raise
        else:
            return connection
    return None


def _exchange(connection: HTTPConnection, url: Url, body: bytes, headers: Mapping[str, str]) -> int:
    line, late = connection.sock, threading.Event()

    def hang_up() -> None:
        late.set()
        with suppress(OSError):
            line.shutdown(socket.SHUT_RDWR)

    # A socket's timeout starts afresh with each byte, so a reply that drips would never end.
    timer = threading.Timer(TIMEOUT_SECONDS, hang_up)
    timer.start()
    try:
        connection.request(
            "POST", url.request_uri, body, {"Host": url.netloc or "", **headers}, preload_content=False
        )
        with connection.getresponse() as reply:
            return reply.status
    finally:
        timer.cancel()
        if late.is_set():
            raise TimeoutError
