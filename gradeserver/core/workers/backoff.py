"""How long to wait before trying something again."""

from dataclasses import dataclass
from datetime import timedelta


@dataclass(frozen=True, slots=True)
class Backoff:
    """The first wait, then each one `factor` times the last, up to the longest."""

    first: timedelta
    longest: timedelta
    factor: int = 2

    def wait(self, earlier_failures: int) -> timedelta:
        wait = self.first
        for _ in range(earlier_failures):
            if wait >= self.longest:
                break
            wait *= self.factor
        return min(wait, self.longest)
