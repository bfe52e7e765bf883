"""One line of arithmetic on whole vectors and matrices."""

from collections.abc import Sequence
from fractions import Fraction

from questions.engine.arithmetic.batch import Batch, exact
from questions.engine.arithmetic.numerals import for_display
from questions.engine.arrays import Shaped
from questions.engine.arrays.tree import is_a, parts_of, with_parts
from questions.engine.expressions import Expression, Name, Negate, Number, number
from questions.engine.sheets.notation.matrices import FIGURES, array_equals
from questions.engine.solutions.arithmetic import display

MOST_NUMBERS = 24  # in one stage of the working. The sheet has the larger arrays


def entries_at(formula: Shaped, batch: Batch) -> list[Fraction | None]:
    return [exact(batch.evaluate(entry)[0]) for entry in formula.lowered()]


def matrix_arithmetic(left: Sequence[str], formula: Shaped, batch: Batch) -> str:
    """`left = the formula with numbers in = one step on = result`. The batch of one has a value for each name."""
    rounded = False

    def worked_out(part: Expression) -> Expression:
        nonlocal rounded
        if isinstance(part, Negate):
            return Negate(worked_out(part.operand))
        if not (piece := Shaped(part)).names:
            return part
        values = [value or Fraction(0) for value in entries_at(piece, batch)]
        shown = [for_display(value, FIGURES) if piece.shape else for_display(value) for value in values]
        rounded |= shown != values
        return Shaped.of_entries(list(map(number, shown)), tuple(map(int, piece.shape))).tree

    def put_in(part: Expression) -> Expression:
        if _is_letter(part):
            return worked_out(part)
        return with_parts(part, list(map(put_in, parts_of(part))))

    def one_step(part: Expression) -> Expression:
        if _is_letter(part) or is_a("literal", part):
            return worked_out(part)
        alone = sum(bool(Shaped(inner).names) for inner in parts_of(part)) == 1
        return with_parts(part, list(map(one_step if alone else worked_out, parts_of(part))))

    result = array_equals(entries_at(formula, batch), formula.shape)
    last = result.partition(" ")[2]
    line, seen = " = ".join(dict.fromkeys(left)), {*left, last}
    for work in (put_in, one_step):
        stage = work(formula.tree)
        if (latex := Shaped(stage).latex()) not in seen and _numbers_in(stage) <= MOST_NUMBERS:
            line += rf" \approx {latex}" if rounded else f" = {latex}"
            seen.add(latex)
    if rounded:
        result = rf"\approx {last}"
    return display(line if last in left else f"{line} {result}")


def _is_letter(part: Expression) -> bool:
    return type(part) is Name or is_a("array", part) or is_a("entry", part)


def _numbers_in(part: Expression) -> int:
    return isinstance(part, Number) + sum(map(_numbers_in, parts_of(part)))
