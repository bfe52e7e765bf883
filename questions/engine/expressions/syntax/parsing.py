"""Turn typed text into an expression, or say why it can't be read."""

import re

from questions.engine.errors import InputError
from questions.engine.expressions.scope import Scope
from questions.engine.expressions.syntax.grammar.authoring import AuthorParser
from questions.engine.expressions.syntax.grammar.cases import as_condition, is_condition
from questions.engine.expressions.syntax.grammar.constructs import FormulaParser
from questions.engine.expressions.syntax.prose.prose import sides
from questions.engine.expressions.syntax.prose.surroundings import (
    NAMES_A_DERIVATIVE,
    label_end,
    without_part_label,
)
from questions.engine.expressions.syntax.spelling.characters import check_length, plain_text
from questions.engine.expressions.syntax.spelling.dialects import translated
from questions.engine.expressions.syntax.wording import quote
from questions.engine.expressions.tree import Aggregate, Compare, Expression, Name, Piecewise, children, names

Grammar = type[FormulaParser] | None  # one that reads more than scalars

_MAX_DEPTH = 320  # of the tree: six for each of 50 levels, and shallow enough for Python's stack
_MAX_AUTHOR_DEPTH = 160  # an author's formula is also differentiated, which takes more of the stack
_SHALLOW = 60  # so few tokens can't make a deep tree

_RAISED_POINT = re.compile(r"(?<![\w.])0·[0-9]+")


def parse(text: str, scope: Scope, grammar: Grammar = None) -> Expression:
    """Read one formula, after any label. Raises only InputError, which names the cause and the place.

    Text is first read as it stands. Only if that fails is it read widely: with the words of conditions and,
    for a student, the spellings of other programs and whatever surrounds a pasted answer.
    """
    if not scope.author:
        text = without_part_label(text, scope.declared)
    try:
        return _only_formula(_parser(_plain(text, scope), scope, grammar))
    except InputError:
        if scope.author:
            return _only_formula(_parser(plain_text(text), scope, grammar, wide=True))
    *earlier, last = sides(translated(_checked(text), scope), scope)
    expression = _only_formula(_parser(last, scope, grammar, wide=True))
    if earlier and not names(expression) and _is_equation(earlier[-1], scope):
        raise InputError(f"{quote(f'{earlier[-1]} = {last}')} is an equation. Give just the formula.")
    return expression


def parse_chain(text: str, scope: Scope, grammar: Grammar = None) -> tuple[Expression, ...]:
    """Read a line of working: formulas joined by `=`."""
    try:
        return _chain(_parser(_plain(text, scope), scope, grammar))
    except InputError:
        return _chain(_parser(translated(_checked(text), scope), scope, grammar, wide=True))


def _checked(text: str) -> str:
    check_length(text)
    if "·" in text and (found := _RAISED_POINT.search(text)):
        raise InputError(
            f"{quote(found[0])} has two readings. Write `.` for a decimal point, or `*` to multiply."
        )
    return text


def _plain(text: str, scope: Scope) -> str:
    return plain_text(text if scope.author else _checked(text))


def _is_equation(left: str, scope: Scope) -> bool:
    """Whether a formula in letters is being set equal to a number, as in `6w - 30 = 0`."""
    if label_end(f"{left} =") > len(left):
        return False
    try:
        return bool(names(_only_formula(_parser(left, scope, wide=True))))
    except InputError:
        return ("+" in left or "-" in left) and not NAMES_A_DERIVATIVE.search(left)


def _parser(text: str, scope: Scope, grammar: Grammar = None, *, wide: bool = False) -> FormulaParser:
    if scope.author or scope.conditions or scope.loss is not None:
        return (grammar or AuthorParser)(text, scope, 0 if scope.conditions else label_end(text), wide=wide)
    if text[-1:] in (".", ";") and not text.endswith(".."):
        text = text[:-1]
    return (grammar or FormulaParser)(text, scope, label_end(text), wide=wide)


def _only_formula(parser: FormulaParser) -> Expression:
    expression = _next_formula(parser)
    if parser.token.kind != "end":
        raise parser.out_of_place()
    return expression


def _chain(parser: FormulaParser) -> tuple[Expression, ...]:
    chain = [_next_formula(parser)]
    while parser.token.value == "=":
        parser.take()
        if parser.token.kind != "end":
            chain.append(_next_formula(parser))
    if parser.token.kind != "end":
        raise parser.out_of_place()
    return tuple(chain)


def _next_formula(parser: FormulaParser) -> Expression:
    start, scope = parser.token.start, parser.scope
    expression = parser.expression(in_chain=not scope.conditions)
    if scope.conditions:
        expression = as_condition(expression)
    elif is_condition(expression):
        raise InputError(
            f"{parser.show(start, parser.token.start)} is a comparison, not a value. Give one formula. "
            "For 1 where it holds and 0 elsewhere, put it in brackets."
        )
    if scope.columns or parser.has_cases or len(parser.tokens) > _SHALLOW:
        _check_shape(expression, scope)
    return expression


def _nearly_always(condition: Expression) -> bool:
    return isinstance(condition, Compare) and condition.operator == "!="


def _check_shape(expression: Expression, scope: Scope) -> None:
    waiting = [(expression, 0, scope.per_row)]
    while waiting:
        node, depth, in_sum = waiting.pop()
        if depth > (_MAX_AUTHOR_DEPTH if scope.author else _MAX_DEPTH):
            raise InputError("This is nested too deeply to read. Use fewer levels of brackets.")
        if isinstance(node, Piecewise) and len(node.values) == 1 and not _nearly_always(node.conditions[0]):
            raise InputError("This gives only one case. Give the other too, as in `1 if z > 0 else 0`.")
        if isinstance(node, Name):
            if not in_sum and node.name in scope.columns:
                raise InputError(
                    f"`{node.name}` has a value for each row of the data, so it must be inside a sum. "
                    "`Σ` takes the product that follows it, and `sum(...)` only its bracket."
                )
        else:
            in_sum = in_sum or isinstance(node, Aggregate)
            waiting += [(child, depth + 1, in_sum) for child in children(node)]
