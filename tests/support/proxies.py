"""PgBouncer in transaction mode and nginx, on spare loopback ports."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from .services import eventually, is_listening, spare_port

PGBOUNCER = """
[databases]
* = host=127.0.0.1 port={postgres} user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
"""
WIPING = """
# Each transaction gets another session, wiped clean, so whatever leans on a session fails at once.
server_round_robin = 1
server_reset_query_always = 1
"""

NGINX = """
daemon off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    upstream gradeserver {{ {servers} }}
    server {{
        listen 127.0.0.1:{port};
        location / {{ proxy_pass http://gradeserver; proxy_set_header Host $http_host; }}
    }}
}}
"""


@contextmanager
def _running(name, arguments, configuration, port):
    program = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        pytest.skip(f"{name} is not installed")
    user = "nobody" if os.geteuid() == 0 else None  # PgBouncer refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        Path(folder, "server.conf").write_text(configuration)
        process = subprocess.Popen([program, *arguments, "server.conf"], cwd=folder, user=user)
        try:
            eventually(lambda: is_listening(port))
            yield process
        finally:
            process.terminate()
            process.wait()


@contextmanager
def pgbouncer(postgres, wiping=True):
    """Gives its process, and the URL of an empty database that is reached through it."""
    port = spare_port()
    configuration = PGBOUNCER.format(postgres=postgres.port, port=port) + (WIPING if wiping else "")
    with _running("pgbouncer", ["--quiet"], configuration, port) as process:
        yield process, postgres.new_database().replace(f":{postgres.port}/", f":{port}/")


def nginx(port, upstream_ports):
    servers = " ".join(f"server 127.0.0.1:{each} fail_timeout=1s;" for each in upstream_ports)
    return _running(
        "nginx", ["-p", ".", "-e", "stderr", "-c"], NGINX.format(servers=servers, port=port), port
    )
