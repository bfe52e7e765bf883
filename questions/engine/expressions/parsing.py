"""Turn typed text into an expression, or say why it can't be read."""

import re

from questions.engine.errors import InputError
from questions.engine.expressions.authoring import AuthorParser, check_condition
from questions.engine.expressions.characters import plain_text
from questions.engine.expressions.constructs import FormulaParser
from questions.engine.expressions.scope import Scope
from questions.engine.expressions.tree import Aggregate, Expression, Name, children

_MAX_DEPTH = 320  # of the tree: six for each of 50 levels, and shallow enough for Python's stack
_MAX_AUTHOR_DEPTH = 160  # an author's formula is also differentiated, which takes more of the stack
_SHALLOW = 60  # so few tokens can't make a deep tree

_SCRIPT = r"(?:\s?[_^](?:\{[^{}=]{1,16}\}|\(\(?[^()=]{1,8}\)?\)|\*|\w{1,12}+))"
_WORD = rf"(?:\\?[^\W\d_][^\W_]{{0,15}}+|\\hat\s?\{{\w\}})\u0302?{_SCRIPT}{{0,2}}\*?"
_AT = r"(?:\s?\(-?[\w\s,.\\{}]{1,24}\))?"
_D = r"(?:d|∂|δ|\\partial)\s*"
_NAMES_A_DERIVATIVE = re.compile(r"[/'∇]|frac|nabla")
_LABEL_MARK = re.compile(r"[=≈←<:]|\\(?:approx|leftarrow|gets)")
_LABEL = re.compile(
    rf"""\s*(?:
        \(?{_D}(?:{_WORD}{_AT})?\)?\s*/\s*\(?{_D}{_WORD}\)?(?:\s*[A-Z]|\s*[(\[][A-Z]{_AT}[)\]])?{_AT}
      | \\[dt]?frac\s*\{{\s*{_D}(?:{_WORD}{_AT})?\s*\}}\s*\{{\s*{_D}{_WORD}\s*\}}(?:\s*[A-Z])?{_AT}
      | (?:∇|∂|\\nabla|\\partial|\\Delta|grad\b|gradient\b){_SCRIPT}?\s*(?:{_WORD})?{_AT}
      | (?:[A-Za-z]{{3,12}}\s){{0,2}}{_WORD}(?:'{{1,2}}|\^\{{?\\prime\}}?)?{_AT}
    )?\s*(?::=|=|≈|←|<-(?=\s)|\\approx|\\leftarrow|\\gets|(?<!\s):(?=\s))(?!=)""",
    re.VERBOSE,
)


def label_end(text: str) -> int:
    """Where a leading label such as `dL/dw =` or `w₁ ≈` ends in plain text, or 0 if there is none."""
    found = _LABEL_MARK.search(text) and _LABEL.match(text)
    if not found:
        return 0
    # As in `g = L'(w) = …`. A second plain word would be part of the answer.
    second = _LABEL.match(text, found.end())
    return second.end() if second and _NAMES_A_DERIVATIVE.search(second[0]) else found.end()


def parse(text: str, scope: Scope) -> Expression:
    """Read one formula, after any label. Raises only InputError, which names the cause and the place."""
    parser = _parser(text, scope)
    expression = _next_formula(parser)
    if parser.token.kind != "end":
        raise parser.out_of_place()
    return expression


def parse_chain(text: str, scope: Scope) -> tuple[Expression, ...]:
    """Read a line of working: formulas joined by `=`."""
    parser = _parser(text, scope)
    chain = [_next_formula(parser)]
    while parser.token.value == "=":
        parser.take()
        if parser.token.kind != "end":
            chain.append(_next_formula(parser))
    if parser.token.kind != "end":
        raise parser.out_of_place()
    return tuple(chain)


def _parser(text: str, scope: Scope) -> FormulaParser:
    text = plain_text(text)
    if scope.author or scope.conditions or scope.loss is not None:
        return AuthorParser(text, scope, 0 if scope.conditions else label_end(text))
    if text[-1:] in (".", ";") and not text.endswith(".."):
        text = text[:-1]
    return FormulaParser(text, scope, label_end(text))


def _next_formula(parser: FormulaParser) -> Expression:
    expression = parser.expression()
    scope = parser.scope
    if scope.conditions:
        check_condition(expression)
    if scope.columns or len(parser.tokens) > _SHALLOW:
        _check_shape(expression, scope)
    return expression


def _check_shape(expression: Expression, scope: Scope) -> None:
    waiting = [(expression, 0, scope.per_row)]
    while waiting:
        node, depth, in_sum = waiting.pop()
        if depth > (_MAX_AUTHOR_DEPTH if scope.author else _MAX_DEPTH):
            raise InputError("This is nested too deeply to read. Use fewer levels of brackets.")
        if isinstance(node, Name):
            if not in_sum and node.name in scope.columns:
                raise InputError(
                    f"`{node.name}` has a value for each row of the data, so it must be inside a sum. "
                    "`Σ` takes the product that follows it, and `sum(...)` only its bracket."
                )
        else:
            in_sum = in_sum or isinstance(node, Aggregate)
            waiting += [(child, depth + 1, in_sum) for child in children(node)]
