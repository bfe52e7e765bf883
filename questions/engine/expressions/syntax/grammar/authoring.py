"""Read what only an author may write: the loss `L`, and `diff`."""

from questions.engine.errors import InputError
from questions.engine.expressions.derivatives import differentiate
from questions.engine.expressions.syntax.grammar.constructs import FormulaParser
from questions.engine.expressions.syntax.wording import listed
from questions.engine.expressions.tree import Derivative, Expression, Name, names, node_count, substitute

_MAX_NODES = 1000


class AuthorParser(FormulaParser):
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


def _bounded(expression: Expression) -> Expression:
    """`L(L(L(w)))` and `diff(diff(…))` multiply in size at each level."""
    if node_count(expression, _MAX_NODES) > _MAX_NODES:
        raise InputError("This formula is too large once `L` and `diff` are written out.")
    return expression
