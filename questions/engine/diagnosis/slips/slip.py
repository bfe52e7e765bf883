"""One slip on one part: its code, its words, and a way to get the answers that it leads to."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.arrays import Shaped
from questions.engine.arrays.tree import nodes_in
from questions.engine.diagnosis.outcomes import Outcome
from questions.engine.diagnosis.slips.kinds import KINDS, Kind
from questions.engine.expressions import Expression

LONGEST_QUOTED = 60  # characters of a formula in a label


@dataclass(frozen=True, eq=False)
class SlipPlace:
    """A stretch of the working, such as the loss or a line of the rule."""

    code: str
    words: str = ""  # such as "in the gradient"
    rarity: int = 0
    latex: Callable[[Expression, BatchVariant], str] = lambda piece, variant: ""
    is_on_sheet: Callable[[Expression], bool] = lambda piece: False


@dataclass(frozen=True, eq=False)
class FoundSlip:
    kind: Kind
    place: SlipPlace
    quoted: tuple[Expression, ...]
    outcome: Callable[[], Outcome]  # worked out only when it is needed
    is_partial: bool = False

    @property
    def rarity(self) -> int:
        return self.kind.rarity + self.place.rarity + self.is_partial

    @property
    def often(self) -> float:
        """How often it is made, beside a slip of rarity 0."""
        return 0.5**self.rarity

    @cached_property
    def _texts(self) -> list[str]:
        return [Shaped(piece).text().replace("#", "") for piece in self.quoted]

    @cached_property
    def code(self) -> str:
        """The same whatever the numbers. Students may see it, so it doesn't spell out what it quotes."""
        return f"{self.kind.code}.{crc32(' '.join([self.place.code, *self._texts]).encode()) >> 8:06x}"

    @cached_property
    def label(self) -> str:
        """For teachers, in letters."""
        texts = (text if len(text) <= LONGEST_QUOTED else f"{text[:LONGEST_QUOTED]}…" for text in self._texts)
        return self._words(*texts)

    @cached_property
    def _can_quote(self) -> bool:
        return all(map(self.place.is_on_sheet, self.quoted))

    @cached_property
    def _quotes_arrays(self) -> bool:
        return any(map(nodes_in, self.quoted))

    def told(self, variant: BatchVariant) -> tuple[str, str]:
        """What the student is told now that they did, and the fuller words for when the solution is open."""

        def worded() -> tuple[str, str]:
            full = self._words(*(f"${self.place.latex(piece, variant)}$" for piece in self.quoted))
            return (full, "") if self._can_quote else (self._words(), full)

        return (
            variant.remember(self, worded)
            if self._quotes_arrays
            else variant.shared(self, self.quoted, worded)
        )

    def _words(self, *pieces: str) -> str:
        did = self.kind.quoting.format(*pieces) if pieces and self.kind.quoting else self.kind.plain
        return f"{did} {self.place.words}".strip()


def slip(kind: str, place: SlipPlace, outcome: Callable[[], Outcome], *quoted: Expression) -> FoundSlip:
    return FoundSlip(KINDS[kind], place, quoted, outcome)
