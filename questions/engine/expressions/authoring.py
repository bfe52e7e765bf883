"""Read what only an author may write: conditions, the loss `L`, and `diff`."""

from itertools import islice

from questions.engine.errors import InputError
from questions.engine.expressions.constructs import FormulaParser
from questions.engine.expressions.derivatives import differentiate
from questions.engine.expressions.tree import (
    Compare,
    Derivative,
    Expression,
    Logic,
    Name,
    children,
    names,
    substitute,
    walk,
)
from questions.engine.expressions.wording import listed

_MAX_NODES = 1000


class AuthorParser(FormulaParser):
    def expression(self) -> Expression:
        if not self.scope.conditions:
            return super().expression()
        alternatives: list[list[Expression]] = [[self._comparison()]]
        while self.token.kind in ("and", "or"):
            if self.take().kind == "or":
                alternatives.append([])
            alternatives[-1].append(self._comparison())
        joined = [Logic("and", tuple(run)) if len(run) > 1 else run[0] for run in alternatives]
        return Logic("or", tuple(joined)) if len(joined) > 1 else joined[0]

    def construct(self) -> Expression:
        if self.token.kind == "L" and self.scope.loss is not None:
            return _bounded(self._loss(self.scope.loss))
        if self.token.kind == "diff":
            self.take()
            match self.arguments():
                case (body, Name(name)):
                    return self._derivative_of(body, name)
            raise InputError("`diff` takes a formula and a name, as in `diff(L, w)`.")
        return super().construct()

    def _derivative_of(self, body: Expression, name: str) -> Expression:
        body = self._spelt_out(body, keeping=name)
        used = names(body)
        if name in dict(self.scope.definitions) and name not in used:
            raise InputError(f"`diff` by `{name}` needs a formula that is written in terms of `{name}`.")
        if not used.isdisjoint(self.scope.unresolved):
            return Derivative(body, name)
        return _bounded(differentiate(body, name))

    def _spelt_out(self, body: Expression, keeping: str = "") -> Expression:
        for name, definition in reversed(self.scope.definitions):
            if name != keeping:
                body = substitute(_bounded(body), {name: definition})
        return _bounded(body)

    def _loss(self, loss: Expression) -> Expression:
        self.take()
        if self.token.value != "(" or self.after_space:
            return loss
        arguments, weights = self.arguments(), self.scope.weights
        if len(arguments) != len(weights):
            raise InputError(f"`L(...)` takes one value for each weight: {listed(weights)}.")
        return substitute(self._spelt_out(loss), dict(zip(weights, arguments, strict=True)))

    def _comparison(self) -> Expression:
        if self.token.kind == "not":
            self.take()
            self.descend()
            negated = Logic("not", (self._comparison(),))
            self.nesting -= 1
            return negated
        left = super().expression()
        links: list[Expression] = []
        while self.token.kind == "relation":
            operator = self.take().value
            right = super().expression()
            links.append(Compare("==" if operator == "=" else operator, left, right))
            left = right
        return Logic("and", tuple(links)) if len(links) > 1 else links[0] if links else left


def check_condition(expression: Expression) -> None:
    """Refuse a value where a condition belongs, and the reverse."""
    waiting = [(expression, True)]
    while waiting:
        node, wanted = waiting.pop()
        if isinstance(node, Compare | Logic) != wanted:
            raise InputError(
                "A condition needs a comparison, such as `w > 0`, on each side of any `and` or `or`."
                if wanted
                else "A comparison can't be used as a number."
            )
        waiting += [(child, isinstance(node, Logic)) for child in children(node)]


def _bounded(expression: Expression) -> Expression:
    """`L(L(L(w)))` and `diff(diff(…))` multiply in size at each level."""
    if any(islice(walk(expression), _MAX_NODES, None)):
        raise InputError("This formula is too large once `L` and `diff` are written out.")
    return expression
