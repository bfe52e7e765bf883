import socket
import ssl
import subprocess

import pytest

from gradeserver.api.webhooks import posting
from gradeserver.api.webhooks.posting import PRIVATE, is_allowed, post
from tests.gradeserver.api.receiver import Receiver


@pytest.fixture
def private_allowed(settings):
    settings.WEBHOOKS_ALLOW_PRIVATE = True


@pytest.fixture
def lookups(monkeypatch):
    """Names under .test lead to loopback, and are listed here as they are looked up."""
    names, real = [], socket.getaddrinfo

    def look_up(host, *arguments, **options):
        if host.endswith(".test"):
            names.append(host)
        return real("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return names


def test_only_public_addresses_are_allowed():
    """This only sorts text; it connects to nothing."""
    private = ["127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0"]
    private += ["224.0.0.1", "::", "::1", "fe80::1", "fc00::1", "fec0::1", "ff02::1", "::10.1.2.3"]
    private += ["::ffff:127.0.0.1", "64:ff9b::10.1.2.3", "2002:a01:203::"]
    public = ["11.22.33.44", "2400::1", "::ffff:11.22.33.44", "64:ff9b::11.22.33.44"]
    assert [each for each in private + public if is_allowed(each)] == public


@pytest.mark.parametrize("host", ["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
def test_a_private_target_is_never_connected_to_however_it_is_spelt(receiver, host):
    assert post(f"http://{host}:{receiver.server_port}/", b"{}", {}).text == PRIVATE
    assert receiver.connections == 0


def test_a_name_that_leads_to_a_private_address_is_refused(receiver, lookups):
    assert post(f"http://hooks.test:{receiver.server_port}/", b"{}", {}).text == PRIVATE
    assert receiver.connections == 0


def test_a_name_is_looked_up_once_so_it_cannot_change_after_the_check(receiver, lookups, private_allowed):
    assert post(f"http://hooks.test:{receiver.server_port}/in?key=1", b"{}", {}).delivered
    [(path, headers, _)] = receiver.received
    assert (lookups, path, headers["Host"]) == (
        ["hooks.test"],
        "/in?key=1",
        f"hooks.test:{receiver.server_port}",
    )


def test_the_certificate_must_be_for_the_name(lookups, private_allowed, tmp_path, monkeypatch):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=hooks.test"
    options = ["-addext", "subjectAltName=DNS:hooks.test", "-out", certificate, "-keyout", key]
    subprocess.run([*request.split(), *options], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with Receiver(tls) as receiver:
        assert "self-signed" in post(f"https://hooks.test:{receiver.server_port}/", b"{}", {}).text
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert "mismatch" in post(f"https://other.test:{receiver.server_port}/", b"{}", {}).text
        assert post(f"https://hooks.test:{receiver.server_port}/", b"{}", {}).delivered


def test_a_redirect_is_not_followed(receiver, private_allowed):
    receiver.status = 307
    assert not post(receiver.url, b"{}", {}).delivered
    assert receiver.connections == 1


def test_a_reply_that_drips_is_cut_off(receiver, private_allowed, monkeypatch):
    monkeypatch.setattr(posting, "TIMEOUT_SECONDS", 0.3)
    assert post(f"{receiver.url}/drip", b"{}", {}).text == "No reply in time."
