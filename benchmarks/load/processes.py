"""What some processes use, with all that they started. It reads Linux's /proc."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path


def pss_megabytes(pids: Iterable[int]) -> float:
    """It counts each shared page once."""
    texts = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in _with_descendants(pids))
    return sum(int(re.findall(r"^Pss: +(\d+)", text, re.MULTILINE)[0]) for text in texts) / 1024


def cpu_seconds(pids: Iterable[int]) -> float:
    """So far, with that of the children that have ended."""
    rows = (
        Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in _with_descendants(pids)
    )
    return sum(int(ticks) for row in rows for ticks in row[11:15]) / os.sysconf("SC_CLK_TCK")


def _with_descendants(pids: Iterable[int]) -> Iterator[int]:
    for pid in pids:
        yield pid
        for thread in Path(f"/proc/{pid}/task").glob("*/children"):
            yield from _with_descendants(map(int, thread.read_text().split()))
