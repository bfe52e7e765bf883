"""A question that has been read and checked: its parts, and what they have in common."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from questions.engine.answers.results import Result
from questions.engine.arithmetic.batch import Batch
from questions.engine.parts.display.figure import FigurePlan
from questions.engine.parts.flaws import Requirement
from questions.engine.parts.part import Part
from questions.engine.parts.reading.context import Context
from questions.engine.sheets.sheet import FieldKind
from questions.engine.sheets.templates import Template
from questions.engine.spec.model.shaped_model import array_of
from questions.engine.spec.parameters.parameters import Parameter, combinations
from questions.engine.spec.schema import QuestionSpec


def arrangements_of(figure: FigurePlan | None, parts: Sequence[Part]) -> Iterator[Parameter]:
    for owner in filter(None, (figure, *parts)):
        yield from owner.arrangements


@dataclass(frozen=True, eq=False, repr=False)
class CheckedQuestion:
    spec: QuestionSpec
    context: Context
    parameters: tuple[Parameter, ...]  # the author's, and then the arrangements
    requirements: tuple[Requirement, ...]
    prompt: Template
    parts: tuple[Part, ...]
    shares: Mapping[str, Fraction]  # of the marks, for each field in page order
    shown: frozenset[str]  # the parameters whose value is on the sheet
    templates: tuple[Template, ...]  # every text of the author's
    figure: FigurePlan | None

    def __repr__(self) -> str:
        return f"<Question {self.slug}>"

    @property
    def slug(self) -> str:
        return self.spec.slug

    @property
    def title(self) -> str:
        return self.spec.title

    @property
    def topics(self) -> tuple[str, ...]:
        return tuple(self.spec.topics)

    @property
    def difficulty(self) -> str:
        return self.spec.difficulty

    @cached_property
    def part_of(self) -> Mapping[str, Part]:
        return {name: part for part in self.parts for name in part.names}

    @cached_property
    def kinds(self) -> Mapping[str, FieldKind]:
        return {name: part.marker.kind for name, part in self.part_of.items()}

    @cached_property
    def shuffled_options(self) -> Mapping[str, tuple[str, ...]]:
        """For each field that has any."""
        return {name: ids for name, part in self.part_of.items() if (ids := part.marker.shuffled_options)}

    @cached_property
    def part_shares(self) -> Mapping[str, Fraction]:
        return {part.name: self.shares[part.names[0]] * len(part.names) for part in self.parts}

    @cached_property
    def unseen(self) -> frozenset[str]:
        """The parameters that aren't `shown`. An array goes by its whole name."""
        return frozenset(array_of(each.name) for each in self.parameters if each.name not in self.shown)

    @cached_property
    def numbers(self) -> tuple[Parameter, ...]:
        """The author's parameters."""
        arrangements = list(arrangements_of(self.figure, self.parts))
        return tuple(each for each in self.parameters if each not in arrangements)

    @cached_property
    def has_fixed_numbers(self) -> bool:
        return combinations(self.numbers) == 1

    def score(self, results: Mapping[str, Result]) -> Fraction:
        """The share of the marks that these results earn."""
        earned = (share * credit for name, share in self.shares.items() if (credit := results[name].credit))
        return sum(earned, Fraction(0))

    def rubric(self, field: str) -> tuple[str, ...]:
        return self.part_of[field].marker.rubric

    def solved(self, batch: Batch) -> Batch:
        for part in self.parts:
            batch = batch.given(part.solve(batch))
        return batch
