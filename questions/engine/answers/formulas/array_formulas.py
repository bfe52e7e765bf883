"""Compare formulas that have vectors or matrices in them.

Each formula is lowered at a few sizes, and its entries are added up with a free letter in front of each. Two such
sums are equal only if all their entries are, so the scalar comparison settles the whole array at once.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from questions.engine.answers.equivalence.comparison import Comparison
from questions.engine.answers.equivalence.domains import Domains
from questions.engine.answers.equivalence.points import COEFFICIENT
from questions.engine.answers.equivalence.reference import EXACT_BITS, Reference
from questions.engine.answers.formulas.counterexample import Entry, counterexample
from questions.engine.answers.results import CORRECT, Result, Status
from questions.engine.answers.work import WORK_LIMIT, WorkBudget, WorkLimitError
from questions.engine.arithmetic.number_types.fractions import Data, with_cells
from questions.engine.arithmetic.program import Program, Slot
from questions.engine.arrays.lowering import Lowering, entry_names
from questions.engine.arrays.printing import size_in_words
from questions.engine.arrays.reading.shape_rules import fitted
from questions.engine.arrays.tree import is_a, is_vector, leaves, size_of, spread, transpose
from questions.engine.errors import InputError
from questions.engine.expressions import Expression, Multiply, Name, Scope, names, sum_of
from questions.engine.expressions.tree import ROW_COUNT, ZERO

ARRAY_WORK_LIMIT = 25 * WORK_LIMIT
_SHARE_PAID = 0.1  # at full price, two right gradients of a network would use up a submission's budget


def sizes_to_try(letters: Sequence[str]) -> list[dict[str, int]]:
    """In each set no two letters are equal, and each letter changes from one set to the next."""
    first = {letter: len(letters) + 1 - place for place, letter in enumerate(letters)}
    second = {
        letter: size + 2 if place else 2 + (size == 2) for place, (letter, size) in enumerate(first.items())
    }
    return [first, second] if letters else [first]


@dataclass(frozen=True, slots=True)
class _AtSize:
    sizes: Mapping[str, int]
    reference: Reference
    entries: list[Slot]
    shapes: Mapping[str, tuple[int, ...]]


@dataclass(frozen=True, eq=False)
class ArrayKey:
    """`FormulaKey` hands its work to this where the scope has arrays. No defined name is left in the formulas."""

    reference: Expression
    domain: Expression | None
    scope: Scope
    letters: tuple[str, ...]
    columns: tuple[str, ...]
    values: Mapping[str, Fraction]
    data: Data
    domains: Domains
    _prepared: dict[int, list[_AtSize]] = field(default_factory=dict)

    @cached_property
    def _inverts(self) -> bool:
        return any(is_a("inverse", part) for part in leaves(self.reference))

    def judge(self, answer: Expression) -> Result:
        """Raises WorkLimitError if that can't be settled."""
        wanted = size_of(self.reference)
        answer = spread(answer, wanted) if answer == ZERO else answer
        if is_vector(wanted) and is_vector(size_of(answer)) and (size_of(answer)[0] == 1) != (wanted[0] == 1):
            answer = transpose(answer)
        answer = fitted(answer, self.reference)
        if size_of(answer) != wanted:
            message = f"Your formula {size_in_words(size_of(answer))}, which is not the right shape."
            return Result(Status.INCORRECT, message, reveal=f"The right one {size_in_words(wanted)}.")
        if answer == self.reference:
            return CORRECT
        tried = sizes_to_try(self.scope.sizes)
        settled = []
        for place, sizes in enumerate(tried):
            try:
                if wrong := self._wrong_at(place, sizes, answer):
                    return wrong
                settled.append(sizes)
            except WorkLimitError:
                # XᵀX has no inverse at sizes where X is wider than it is tall, so the other sizes decide.
                if not self._inverts:
                    raise
        if not settled:
            raise WorkLimitError
        if not (self._inverts and self.scope.sizes):
            return CORRECT
        # At one set of sizes alone, d could pass for 2. These keep its order, and so its inverse.
        larger = {letter: 2 * size - 1 for letter, size in settled[0].items()}
        with suppress(WorkLimitError):
            return self._wrong_at(len(tried) + tried.index(settled[0]), larger, answer) or CORRECT
        return CORRECT

    def _wrong_at(self, place: int, sizes: Mapping[str, int], answer: Expression) -> Result | None:
        if place not in self._prepared:
            self._prepared[place] = self._at_size(sizes, rows=2 + place)
        work = WorkBudget(ARRAY_WORK_LIMIT, share=_SHARE_PAID)
        # Regions multiply with size, and a kink shows at any size, so they are searched only once.
        found = (self._difference(case, answer, work, regions=not place) for case in self._prepared[place])
        return next(filter(None, found), None)

    def _at_size(self, sizes: Mapping[str, int], rows: int) -> list[_AtSize]:
        rows = len(next(iter(self.data.values()))) if self.data else rows
        sizes = {**sizes, **({ROW_COUNT: rows} if self.columns else {})}
        sizes |= {name: int(self.values[name]) for name in sizes if name in self.values}
        known = with_cells(self.values, self.data)
        declared = (
            dict.fromkeys(self.letters, ()) | dict(self.scope.shapes) | dict.fromkeys(self.columns, (rows,))
        )
        shapes = {
            name: tuple(sizes[size] if isinstance(size, str) else size for size in declared[name])
            for name in (*self.letters, *self.columns)
        }
        inputs = [
            entry
            for name, shape in shapes.items()
            for entry in entry_names(name, shape)
            if entry not in known
        ]

        def prepared(case: Mapping[str, Fraction]) -> _AtSize:
            program = Program({**known, **case}, self.columns, rows if self.columns else None, EXACT_BITS)
            entries = self._entries(self.reference, sizes, program)
            domain = None if self.domain is None else sum_of(self._entries(self.domain, sizes, program))
            free = (*inputs, *(f"{COEFFICIENT}{place}" for place in range(1, len(entries))))
            reference = Reference(
                program, _combined(entries), domain, free, None, ARRAY_WORK_LIMIT, self.domains, case
            )
            return _AtSize(sizes, reference, entries, shapes)

        return list(map(prepared, self.domains.cases(inputs, every=False)))

    def _entries(self, formula: Expression, sizes: Mapping[str, int], program: Program) -> list[Slot]:
        def keep(entry: Expression) -> Expression:
            return (
                entry if self.columns and not names(entry).isdisjoint(self.columns) else program.added(entry)
            )

        try:
            return list(map(program.added, Lowering(sizes, keep).entries(formula)))
        except InputError:
            raise WorkLimitError from None

    def _difference(
        self, at: _AtSize, answer: Expression, work: WorkBudget, *, regions: bool
    ) -> Result | None:
        program = at.reference.for_answer()
        entries = self._entries(answer, at.sizes, program)
        comparison = Comparison(at.reference, _combined(entries), work, program)
        difference = comparison.difference(regions=regions)
        if difference is None:
            return None
        rows, columns = Lowering(at.sizes).lengths(size_of(self.reference))
        if 1 in (rows, columns):
            places = [f"entry {place + 1}" if entries[1:] else "" for place in range(len(entries))]
        else:
            places = [
                f"row {row + 1}, column {column + 1}" for row in range(rows) for column in range(columns)
            ]
        compared = [
            Entry(place, right.slot, own.slot)
            for place, right, own in zip(places, at.entries, entries, strict=True)
        ]
        message, reveal = counterexample(comparison, difference, compared, at.shapes)
        return Result(Status.INCORRECT, message, reveal=reveal)


def _combined(entries: Sequence[Slot]) -> Expression:
    rest = [Multiply((Name(f"{COEFFICIENT}{place}"), entry)) for place, entry in enumerate(entries) if place]
    return sum_of([entries[0], *rest])
