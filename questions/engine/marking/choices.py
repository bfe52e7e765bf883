"""Mark a choice among the author's options."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from questions.engine.answers.results import CORRECT, FOR_STAFF, Reading, Result, Status
from questions.engine.arithmetic.batch import Batch, BatchVariant, floats
from questions.engine.expressions import Expression
from questions.engine.expressions.syntax.wording import quote
from questions.engine.follow_through.earlier_answers import follow_through
from questions.engine.follow_through.reworking import Reworking
from questions.engine.parts.part import Marker, Part, Response
from questions.engine.parts.reading.context import key_name
from questions.engine.sheets.sheet import Field, FieldKind, Option
from questions.engine.sheets.templates import Template
from questions.engine.spec.parameters.arrangements import selection
from questions.engine.spec.parameters.parameters import Parameter


@dataclass(frozen=True, eq=False)
class AuthorsOption:
    condition: Expression  # under which it is right
    in_nodes: Expression  # the same, in terms of the graph's nodes
    text: Template
    why: Template


def _chosen(text: str) -> set[str]:
    return {name.strip() for name in text.split(",")} - {""}


@dataclass(frozen=True, slots=True)
class OptionDraw:
    """Each variant offers only `size` of the options."""

    size: int
    parameter: Parameter  # which of them


@dataclass(frozen=True, eq=False)
class ChoiceMarker(Marker):
    options: Mapping[str, AuthorsOption]
    multiple: bool
    draw: OptionDraw | None = None
    shuffle: bool = True

    @property
    def kind(self) -> FieldKind:
        return "choices" if self.multiple else "choice"

    @property
    def shuffled_options(self) -> tuple[str, ...]:
        return tuple(self.options) if self.shuffle else ()

    def instruction(self, part: Part, variant: BatchVariant, name: str) -> str:
        return "Choose all that are right" if self.multiple else "Choose one"

    def offered(self, batch: Batch, index: int) -> Mapping[str, AuthorsOption]:
        if self.draw is None:
            return self.options
        drawn = selection(self.options, self.draw.size, int(batch.values[self.draw.parameter.name][index]))
        return {option: each for option, each in self.options.items() if option in drawn}

    def input(self, part: Part, variant: BatchVariant, name: str) -> Field:
        offered = self.offered(variant.batch, variant.index).items()
        options = tuple(Option(option, each.text.fill(variant)) for option, each in offered)
        return replace(super().input(part, variant, name), options=options, shuffle=self.shuffle)

    def right(self, name: str, batch: Batch, index: int) -> list[str]:
        offered = self.offered(batch, index)
        return [option for option in offered if batch.values[key_name(f"{name}:{option}")][index]]

    def right_answer(self, part: Part, variant: BatchVariant, name: str) -> str:
        return ",".join(self.right(name, variant.batch, variant.index))

    def read(self, part: Part, name: str, text: str) -> Reading:
        return self._read(_chosen(text), self.options)

    def _read(self, chosen: set[str], options: Iterable[str]) -> Reading:
        if strangers := chosen.difference(options):
            return Reading(problem=f"{quote(min(strangers))} is not one of the options.")
        if len(chosen) != 1 and not (chosen and self.multiple):
            return Reading(
                problem="Choose at least one option." if self.multiple else "Choose just one option."
            )
        return Reading()

    def mark(self, part: Part, response: Response, name: str, text: str) -> Result:
        variant, chosen = response.variant, _chosen(text)
        offered = self.offered(variant.batch, variant.index)
        if problem := self._read(chosen, offered).problem:
            return Result(Status.INVALID, problem)

        def fits(right: list[str]) -> bool:
            return chosen == set(right) if self.multiple else chosen <= set(right)

        right = self.right(name, variant.batch, variant.index)
        if not right:
            return FOR_STAFF
        if fits(right):
            return CORRECT

        def follows(reworking: Reworking) -> bool:
            own = reworking.batch.formulas
            conditions = (part.context.resolved(each.in_nodes, own) for each in offered.values())
            truths = floats(np.stack([reworking.evaluate(each) for each in conditions], axis=-1))
            return any(fits(list(compress(offered, way))) for way in truths if not np.isnan(way).any())

        if followed := follow_through(part, response, follows):
            return followed
        message = (
            "That is not the right set of options." if self.multiple else "That is not the right option."
        )
        explained = [option for option in offered if option in chosen or option in right]
        return Result(Status.INCORRECT, message, reveal="\n\n".join(self.explained(part, variant, explained)))

    def explained(self, part: Part, variant: BatchVariant, options: Iterable[str]) -> Iterator[str]:
        right = self.right(part.name, variant.batch, variant.index)
        for name in sorted(options, key=lambda name: name not in right):
            text, why = self.options[name].text.fill(variant), self.options[name].why.fill(variant)
            gap = "\n\n" if "\n" in text else " " if text.endswith((".", "?", "!")) else ". "
            start = "\n\n" if "\n" in text else " "
            yield f"**{'Right' if name in right else 'Wrong'}:**{start}{text}{gap if why else ''}{why}"
