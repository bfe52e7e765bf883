"""Two servers and two workers, behind nginx and PgBouncer."""

from contextlib import ExitStack
from functools import partial

from .proxies import nginx, pgbouncer
from .services import spare_port


class ScaledOut(ExitStack):
    def __init__(self, site, postgres, wiping=True):
        super().__init__()
        ports = [spare_port(), spare_port()]
        pooler, site.env["DATABASE_URL"] = self.enter_context(pgbouncer(postgres, wiping))
        self.proxies = [pooler, self.enter_context(nginx(site.port, ports))]
        self.callback(site.close)
        self.starts = [*(partial(site.serve, "--workers=1", port=port) for port in ports), *[site.worker] * 2]
        running = [start() for start in self.starts]
        self.servers, self.workers = running[:2], running[2:]

    def replace_each(self, meanwhile):
        for process, start in zip(self.servers + self.workers, self.starts, strict=True):
            process.terminate()
            process.wait(30)
            meanwhile()
            start()
            meanwhile()
