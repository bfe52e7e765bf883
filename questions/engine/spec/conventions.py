"""A course's conventions: its own letters, and the values that each letter may take."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from questions.engine.arithmetic.batch import constant
from questions.engine.errors import QuestionError
from questions.engine.expressions import Expression, Scope, names
from questions.engine.expressions.syntax.spelling.vocabulary import split_name
from questions.engine.expressions.tree import ROW_COUNT
from questions.engine.spec.checking.validation import unknown
from questions.engine.spec.domains import Domain
from questions.engine.spec.model.model import KEYWORDS, NAME, Model, read_formula
from questions.engine.spec.schema import QuestionSpec


def with_conventions(model: Model, spec: QuestionSpec) -> Model:
    taken = set(map(split_name, (*model.shaped.shapes, *model.per_row, *KEYWORDS)))
    loss, rows = (
        _letter(text, key) for key, text in (("loss", spec.notation.loss), ("rows", spec.notation.rows))
    )
    for key, letter, usual in (("loss", loss, "L"), ("rows", rows, ROW_COUNT)):
        if letter != usual and split_name(letter) in taken:
            raise QuestionError(f"notation.{key}", f"`{letter}` already stands for something else")
        taken.add(split_name(letter))
    return replace(model, loss_letter=loss, row_count=rows, domains=dict(_domains(model, spec)))


def rate_letter(model: Model, spec: QuestionSpec) -> str:
    """A rate that is a symbol goes by that symbol."""
    rate = (spec.optimizer.model_extra or {}).get("lr") if spec.optimizer else None
    return _letter(spec.notation.lr or (str(rate) if rate in model.symbols else "eta"), "lr")


def _letter(text: str, key: str) -> str:
    if not NAME.fullmatch(letter := text.removeprefix("\\")):
        raise QuestionError(f"notation.{key}", "must be a letter, such as `alpha` or `J`")
    return letter


def _domains(model: Model, spec: QuestionSpec) -> Iterator[tuple[str, Domain[Expression]]]:
    free, scope = [*model.shaped.weights, *spec.symbols, *spec.data], Scope(model.parameters, author=True)
    for name, stated in spec.domains.items():
        if name in model.shaped.symmetric:
            continue
        key = f"domains.{name}"
        if name not in free:
            raise QuestionError(key, unknown(name, free, "a weight, a symbol or a column of the data"))
        if bool(stated.values) == bool(stated.above or stated.below):
            raise QuestionError(
                key, "must be a range such as `{above: 0, below: 1}`, or a list such as `[0, 1]`"
            )
        texts = Domain(stated.above, stated.below, tuple(stated.values))
        domain = texts.mapped(partial(read_formula, scope=scope, key=key))
        fixed = [constant(each) for each in domain.stated if not names(each)]
        if not all(value.is_finite() for value in fixed):
            raise QuestionError(key, "has a value that is undefined")
        if not domain.values and len(fixed) == 2 and fixed[0] >= fixed[1]:
            raise QuestionError(key, "is empty: `above` must be less than `below`")
        yield name, domain
