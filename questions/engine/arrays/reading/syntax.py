"""Read matrix notation, for authors and students alike.

Sizes play no part yet. Each operation on arrays is read as a `Call`, and `shaping` decides what it means.
"""

import re

from questions.engine.errors import InputError
from questions.engine.expressions import Call, Constant, Expression, Name, Number, names
from questions.engine.expressions.functions import FUNCTIONS
from questions.engine.expressions.syntax.grammar.cases import as_value
from questions.engine.expressions.syntax.grammar.constructs import FormulaParser
from questions.engine.expressions.syntax.spelling.tokens import Token
from questions.engine.expressions.syntax.spelling.vocabulary import ARRAY_FUNCTIONS
from questions.engine.expressions.tree import ONE, indicated


class ArrayParser(FormulaParser):
    def term(self, *, under_sum: bool = False) -> Expression:
        """Factors, with the sign between each two as a name. It is empty where they stand side by side."""
        negations = self.signs()
        run = [self.power()]
        while True:
            if self.token.kind == "/":
                run += [Name("/"), self._divisor()]
            elif self.token.kind == "*":
                run += [Name(self.take().value), self.signed_power()]
            elif self.starts_factor():
                self._refuse_unclear_number()
                factor = self.power()
                if run[-1] == ONE and indicated(factor) is not None:  # `1[z > 0]` is one factor
                    run[-1] = factor
                else:
                    run += [Name(""), factor]
            else:
                return self.negated(Call("factors", tuple(run)) if run[1:] else run[0], negations)

    def _could_be_divisor(self) -> bool:
        """Nobody divides by the X of `2/n X^T r`."""
        token = self.token
        is_array = token.kind == "name" and (
            dict(self.scope.shapes).get(token.value)
            or token.value[0] == "["
            or self.following.kind == "transpose"
        )
        return not (is_array or token.value == "‖") and super()._could_be_divisor()

    def dot(self, left: Expression, right: Expression) -> Expression:
        return Call("factors", (left, Name("@"), right))

    def atom(self) -> Expression:
        value = super().atom()
        if isinstance(value, Name) and self._has_indexes(value.name):
            value = Call("entry", (value, *self.arguments(fewest=2)))
        while self.token.kind in ("transpose", "method", "row"):
            self.descend()
            if self.token.kind == "method":
                value = self.method(value)
            elif self.token.kind == "row":
                value = Call(f"row {self.take().value}", (value,))
            elif self.take() and isinstance(value, Number):
                advice = "Put brackets round what is transposed, or write `ones(n)` for a vector of ones."
                raise InputError(f"{self.behind()} transposes a number. {advice}")
            else:
                is_prime = self.scope.derivatives and self.previous.value == "'"
                value = Call("prime" if is_prime else "transpose", (value,))
            self.nesting -= 1
        # `**` and `.^` raise each entry, but `^` raises a square matrix as a whole.
        raised = self.token.value == "^" and not isinstance(value, Number | Constant)
        return Call("raised", (value,)) if raised else value

    def _has_indexes(self, name: str) -> bool:
        if self.token.value != "[" or self.after_space:
            return False
        kinds = [token.kind for token in self.tokens[self.index + 1 : self.index + 5]]
        is_array = bool(dict(self.scope.shapes).get(name))
        return kinds[:2] == ["number", "close"] or (is_array and kinds == ["number", ",", "number", "close"])

    def bracket(self) -> Expression:
        if self.token.value == "‖":
            return self._norm()
        if not self._is_list():
            nested = self.token.value == "[" == self.following.value
            inside = super().bracket()
            is_row = nested and isinstance(inside, Call) and inside.function == "list"
            return Call("list", (inside,)) if is_row else inside
        self.descend()
        start, is_round = self.index, self.token.value == "("
        items = self.arguments(fewest=len(self.tokens))
        self.nesting -= 1
        if is_round and any(map(names, items)) and any(map(self.is_decimal_comma, range(start, self.index))):
            advice = "Write a decimal with a point, and put a space after a comma between entries."
            raise self.two_readings(self.tokens[start].start, advice)
        return Call("list", tuple(map(as_value, items)))

    def _is_list(self) -> bool:
        """Whether the bracket has commas of its own, and they don't part cases."""
        if self.token.value not in "([" or "," not in self.text:
            return False
        depth, kinds = 0, set()
        for token in self.tokens[self.index :]:
            depth += (token.kind == "open") - (token.value in (")", "]", "}", "⟧"))
            if depth <= 0:
                break
            if depth == 1:
                kinds.add(token.kind)
        return "," in kinds and (self.token.value == "[" or "relation" not in kinds)

    def _norm(self) -> Expression:
        self.descend()
        opener = self.take()
        outer, self.within_bars = self.within_bars, True
        inside = self.terms()
        self.within_bars = outer
        self.nesting -= 1
        if self.token.value not in ("‖", "⦀"):
            raise InputError(
                f"The norm opened at {self.show(opener.start, self.token.start)} is never closed."
            )
        return Call("norm" if self.take().value == "‖" else "norm1", (inside,))

    def construct(self) -> Expression:
        token = self.token
        if token.kind == "L":
            self.take()
            return Call("L", self.arguments() if self.token.value == "(" and not self.after_space else ())
        if token.kind == "diff":
            self.take()
            return Call("diff", self.arguments())
        if token.kind == "function" and token.value in ARRAY_FUNCTIONS:
            self.take()
            return self._applied(token, self.arguments(fewest=len(self.tokens)))
        if token.kind == "function" and token.value in FUNCTIONS and self.following.value == "'":
            self.go_back(self.index + 2)
            return Call("slope", (Name(token.value), self._argument(token)))
        return super().construct()

    def _applied(self, function: Token, arguments: tuple[Expression, ...]) -> Expression:
        if function.value in ARRAY_FUNCTIONS:
            return Call(function.value, tuple(map(as_value, arguments)))
        return super()._applied(function, arguments)

    def _aggregate(self, token: Token, body: Expression) -> Expression:
        columns, shapes = self.scope.columns, dict(self.scope.shapes)
        is_array = any(map(shapes.get, names(body))) or (isinstance(body, Call) and body.function == "list")
        if names(body).intersection(columns) or (columns and not is_array):  # `sum(1)` counts the rows
            return super()._aggregate(token, body)
        index = re.search(r"[_({\[]\s*([ij])", self.text[token.start : token.end])
        operation = "mean" if token.value == "mean" else "sum"
        return Call(f"{operation} {index[1]}" if index else operation, (body,))
