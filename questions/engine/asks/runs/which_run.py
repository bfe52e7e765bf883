"""Which of the figure's lettered runs is a given one."""

from collections.abc import Hashable

import numpy as np
from pydantic import Field as Key

from questions.engine.arithmetic.batch import Arrays, Batch
from questions.engine.descent.step import CarryForward, Descent
from questions.engine.errors import QuestionError
from questions.engine.expressions.tree import ZERO
from questions.engine.marking.choices import AuthorsOption, ChoiceMarker
from questions.engine.parts.display.figure import letters_for, read_figure
from questions.engine.parts.fields import Caption, PartField
from questions.engine.parts.part import Part, Secret
from questions.engine.parts.reading.source import PartSource
from questions.engine.sheets.templates import Template
from questions.engine.spec.checking.validation import unknown
from questions.engine.spec.schema import PartSpec, Text


class WhichRunSpec(PartSpec):
    run: Text = Key(description="The right answer: the name of one of the figure's runs")


def read(source: PartSource[WhichRunSpec]) -> Part:
    figure, name, right = read_figure(source.context), source.name, source.spec.run
    if figure is None or not figure.arrangements:
        example = "figure: {name: loss_by_step, runs: {slow: 0.01, fast: 0.1}}"
        raise QuestionError(f"{source.key}.ask", f"`which_run` needs several runs, as in `{example}`")
    if right not in figure.runs:
        raise QuestionError(f"{source.key}.run", unknown(right[:40], figure.runs, "one of the figure's runs"))
    if not source.spec.prompt:
        raise QuestionError(f"{source.key}.prompt", "must say which run to find, as in `Which run diverges?`")
    options = {
        letter: AuthorsOption(ZERO, ZERO, Template(source.key, (f"Run {letter}",)), Template(source.key, ()))
        for letter in letters_for(figure.runs)
    }
    marker = ChoiceMarker(options, multiple=False, shuffle=False)

    def answers(batch: Batch) -> list[Hashable]:
        return [figure.letters(batch, index)[right] for index in range(batch.size)]

    def values(descent: Descent, batch: Batch, carry: CarryForward | None) -> Arrays:
        found = np.array(answers(batch))
        return {f"{name}:{letter}": found == letter for letter in options}

    return Part(
        source,
        [PartField(name, Caption("", "choice"))],
        marker,
        lambda part, writer: marker.explained(
            part, writer.variant, [marker.right_answer(part, writer.variant, name)]
        ),
        values,
        hints=("Compare the runs' first updates, and then where each one ends.",),
        secrets=Secret.SHAPE,
        outcomes=answers,
    )
