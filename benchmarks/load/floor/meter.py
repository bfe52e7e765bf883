"""Time some work against the floor. The two take turns, so a machine whose speed drifts moves both alike."""

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..client import api_call, send_all

CALL = api_call("/", "floor", {"answers": {"next.w": "0.7"}})


class Rate(NamedTuple):
    per_second: float
    share: float  # of the floor's


class Floor:
    def __init__(self, port: int, calls: int) -> None:
        """It makes `calls` calls for each figure."""
        self.port, self.calls = port, calls
        self._seconds_for(calls // 5)

    def compare(self, name: str, count: int, turns: Iterable[Callable[[], object]]) -> Rate:
        """Print the rate at which the turns do `count` things, as a share of the floor's, and return it."""
        turns = list(turns)
        burst = self.calls // (len(turns) + 1)
        floor_seconds, seconds = self._seconds_for(burst), 0.0
        for turn in turns:
            start = time.perf_counter()
            turn()
            seconds += time.perf_counter() - start
            floor_seconds += self._seconds_for(burst)
        rate, floor = count / seconds, burst * (len(turns) + 1) / floor_seconds
        print(
            f"  {name:<34} {rate / floor:6.2f} of the floor   ({rate:,.0f}/s against {floor:,.0f}/s)",
            flush=True,
        )
        return Rate(rate, rate / floor)

    def _seconds_for(self, calls: int) -> float:
        start = time.perf_counter()
        send_all(self.port, [CALL] * calls)
        return time.perf_counter() - start
