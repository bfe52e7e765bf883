"""A choice among the author's options."""

import re
from collections.abc import Collection, Hashable, Iterator
from functools import partial
from string import ascii_lowercase

import numpy as np
from pydantic import Field as Key

from questions.engine.arithmetic.batch import Batch, BatchVariant, floats
from questions.engine.errors import QuestionError
from questions.engine.expressions.tree import ONE, ZERO
from questions.engine.limits import MAX_OPTIONS
from questions.engine.marking.choices import AuthorsOption, ChoiceMarker, OptionDraw
from questions.engine.parts.fields import Caption, PartField
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.part import Part, Secret
from questions.engine.parts.reading.source import PartSource
from questions.engine.spec.parameters.arrangements import selection_parameter
from questions.engine.spec.schema import OptionalText, PartSpec, Row, Spec, Text

SWITCHES = {"true": ONE, "yes": ONE, "false": ZERO, "no": ZERO}
OPTION_ID = re.compile(r"[^,\n]{1,60}")


class OptionSpec(Spec):
    id: Text | None = Key(None, description="A short name, which students never see")
    text: Text = Key(description="What the student reads")
    correct: Text = Key("false", description="true, false, or a condition such as g.w > 0")
    why: OptionalText = Key("", description="Why it is right or wrong, shown with the solution")


class ChoiceSpec(PartSpec):
    options: list[OptionSpec] = Key(
        min_length=2, max_length=MAX_OPTIONS, description="Shuffled for each student"
    )
    multiple: bool = Key(False, description="Several options may be right, and all must be chosen")
    draw: Row | None = Key(
        None,
        title="Options to show",
        description="Optional. Each student gets so many, drawn from those below",
    )


def read(source: PartSource[ChoiceSpec]) -> Part:
    options, name, context = _options(source), source.name, source.context
    draw, conditions = _draw(source, options), [each.condition for each in options.values()]
    marker = ChoiceMarker(options, source.spec.multiple, draw)
    if set(conditions) == {ZERO}:
        raise QuestionError(f"{source.key}.options", "needs an option with `correct: true`")
    left_out = len(options) - draw.size if draw else 0
    if conditions.count(ONE) - left_out > 1 and not marker.multiple:
        raise QuestionError(
            f"{source.key}.options", "has several right options, so it needs `multiple: true`"
        )
    truths = {
        f"{name}:{option}": context.at_start(each.condition, source.key) for option, each in options.items()
    }

    def outcomes(batch: Batch) -> list[Hashable]:
        return [",".join(marker.right(name, batch, index)) for index in range(batch.size)]

    return Part(
        source,
        [PartField(name, Caption("", "choice"))],
        marker,
        lambda part, writer: marker.explained(
            part, writer.variant, marker.offered(writer.variant.batch, writer.variant.index)
        ),
        lambda _, batch, __: {key: floats(batch.evaluate(truth)) > 0 for key, truth in truths.items()},
        formulas=conditions,
        hints=("Try each option on a small example, and rule out the ones that fail.",),
        texts=[text for each in options.values() for text in (each.text, each.why)],
        seen={"options": frozenset(options), "draw": draw and draw.size},
        arrangements=[draw.parameter] if draw else [],
        secrets=Secret.SHAPE,
        checks=[partial(_flaws, marker)],
        outcomes=None if set(conditions) <= {ZERO, ONE} and not draw else outcomes,
    )


def _draw(source: PartSource[ChoiceSpec], options: Collection[str]) -> OptionDraw | None:
    size = source.spec.draw
    if size is None or size == len(options):
        return None
    if not 2 <= size < len(options):
        raise QuestionError(f"{source.key}.draw", f"must be from 2 to {len(options)}, the number of options")
    return OptionDraw(size, selection_parameter(f"{source.name}:options", options, size))


def _options(source: PartSource[ChoiceSpec]) -> dict[str, AuthorsOption]:
    context = source.context
    options: dict[str, AuthorsOption] = {}
    for index, option in enumerate(source.spec.options):
        key, name = f"{source.key}.options.{index}", option.id or ascii_lowercase[index]
        if name in options or not OPTION_ID.fullmatch(name):
            raise QuestionError(
                f"{key}.id", "must differ from the other options', be short, and hold no comma"
            )
        switch, place = SWITCHES.get(option.correct.lower()), f"{key}.correct"
        condition = switch or context.formula(option.correct, place, conditions=True)
        context.at_start(condition, place)
        options[name] = AuthorsOption(
            condition,
            switch or context.in_nodes(option.correct, place, conditions=True),
            context.template(option.text, f"{key}.text"),
            context.template(option.why, f"{key}.why"),
        )
    return options


def _flaws(marker: ChoiceMarker, part: Part, batch: Batch) -> Iterator[Flaw]:
    right = np.array([len(marker.right(part.name, batch, index)) for index in range(batch.size)])
    yield part.flaw("no option is right", right == 0, fatal=True)
    if not marker.multiple:
        yield part.flaw("more than one option is right", right > 1, fatal=True)
    if any(option.text.formulas for option in marker.options.values()):
        shown = (
            [option.text.fill(BatchVariant(batch, index)) for option in marker.offered(batch, index).values()]
            for index in range(batch.size)
        )
        yield part.flaw("two options read the same", [len(set(texts)) < len(texts) for texts in shown])
