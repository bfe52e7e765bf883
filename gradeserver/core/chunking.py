"""Work through many rows a few hundred at a time, so that memory stays flat."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Row = TypeVar("Row")

CHUNK = 500
# With all of their grades. On PostgreSQL, even `iterator()` fetches all of a query's rows at once.
STUDENTS_AT_ONCE = 200


def chunks(rows: Iterable[Row], size: int = CHUNK) -> Iterator[list[Row]]:
    rest = iter(rows)
    while chunk := list(islice(rest, size)):
        yield chunk
