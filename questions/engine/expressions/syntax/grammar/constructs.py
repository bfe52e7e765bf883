"""Read functions, sums over the data, LaTeX fractions and derivatives."""

from dataclasses import replace
from fractions import Fraction

from questions.engine.errors import InputError
from questions.engine.expressions.functions import FUNCTIONS
from questions.engine.expressions.syntax.grammar.cases import CaseParser, as_value
from questions.engine.expressions.syntax.spelling.shorthands import SHORTHANDS, root
from questions.engine.expressions.syntax.spelling.tokens import Token
from questions.engine.expressions.tree import (
    ONE,
    Aggregate,
    Call,
    Derivative,
    Divide,
    Expression,
    Multiply,
    Negate,
    Number,
    Power,
    names,
    product_of,
)

_ROOTS = ("sqrt", "cbrt")


class FormulaParser(CaseParser):
    """All that a student may write."""

    def construct(self) -> Expression:
        match self.token.kind:
            case "function":
                return self._function()
            case "prediction" if self.scope.prediction is not None:
                self.take()
                return self.scope.prediction
            case "Σ":
                return self._sum(self.take())
            case "frac":
                self.take()
                self.nesting -= 1  # its braces count the level
                fraction = Divide(self._latex_argument(), self._latex_argument())
                self.nesting += 1
                return fraction
            case "d/d" | "d" if not self.scope.derivatives:
                raise InputError(f"Work out the derivative at {self.ahead()}, and give the result.")
            case "d/d":
                return self._derivative()
            case "d":
                return self._differential()
        raise self.missing_value()

    def arguments(self, fewest: int = 1) -> tuple[Expression, ...]:
        """A bracketed list. A comma that could be a decimal point, and still leave `fewest`, is refused."""
        if self.token.kind != "open":
            raise InputError(f"{self.behind()} needs its arguments in brackets.")
        opener = self.take()
        outer, self.within_bars = self.within_bars, False
        found = [self.expression(in_list=True)]
        unclear = False
        while self.token.kind == ",":
            unclear |= self.is_decimal_comma(self.index)
            self.take()
            found.append(self.expression(in_list=True))
        if unclear and len(found) > fewest and not self.scope.author:
            raise self.two_readings(
                opener.start, "Write a decimal with a point, and put a space after a comma between arguments."
            )
        self.close(opener)
        self.within_bars = outer
        return tuple(found)

    def method(self, owner: Expression) -> Expression:
        token = self.take()
        if self.following.kind != "close":
            return self._applied(token, (owner, *self.arguments()))
        self.close(self.take())
        return self._applied(token, (owner,))

    def _applied(self, function: Token, arguments: tuple[Expression, ...]) -> Expression:
        name = function.value
        if name == "cases":
            # Wolfram's `Piecewise[…]` is 0 where no case holds.
            return self.cases(arguments, function.start, zero_otherwise=self.previous.value == "]")
        shorthand = SHORTHANDS.get(name)
        fewest, most = (shorthand.fewest, shorthand.most) if shorthand else (1, 1)
        if not fewest <= len(arguments) <= most:
            wanted = ("one argument", "two arguments, with a comma between them", "three arguments")
            count = fewest if len(arguments) < fewest else most
            raise InputError(f"{self.show(function.start, self.previous.end)} needs {wanted[count - 1]}.")
        if name == "log" and self.previous.value == "]":
            arguments = arguments[::-1]  # Wolfram puts the base first
        elif name == "log" and isinstance(arguments[0], Number) and names(arguments[-1]):
            shown = self.show(function.start, self.previous.end)
            raise InputError(f"{shown} has two readings. Write the base as in `log_2(w)`.")
        values = tuple(map(as_value, arguments))
        if name == "dot":
            return self.dot(*values)
        if shorthand:
            return shorthand.build(*values)
        if name in FUNCTIONS:
            return Call(name, values)
        if name in ("sum", "mean"):
            return self._aggregate(function, values[0])
        base = name.removeprefix("log ")
        return SHORTHANDS["log"].build(*values, *([] if base == "e" else [Number(Fraction(base))]))

    def _function(self) -> Expression:
        token = self.take()
        name = token.value
        if name == "cases":
            return self._applied(token, self.arguments(3))
        if name in ("sum", "mean"):
            return self._sum(token)
        if name == "sqrt" and self.token.value == "[" and self._has_degree(token):
            return self._nth_root()
        shorthand = SHORTHANDS.get(name)
        if shorthand and shorthand.most > 1 and (shorthand.fewest > 1 or self.token.kind == "open"):
            return self._applied(token, self.arguments(shorthand.fewest))
        exponent = self._function_exponent()
        if exponent == Negate(ONE):
            if f"arc{name}" not in FUNCTIONS:
                shown = self.show(token.start, self.previous.end)
                raise InputError(
                    f"{shown} has two readings. Write a division, or the inverse by its own name."
                )
            token, exponent = replace(token, value=f"arc{name}"), None
        value = self._applied(token, (self._argument(token),))
        return value if exponent is None else Power(value, exponent)

    def _has_degree(self, sqrt: Token) -> bool:
        """Whether the square bracket holds the 3 of `sqrt[3]{w}`, or is only a bracket, as in `Sqrt[3] w`."""
        if self.text.startswith("\\sqrt[", sqrt.start):
            return True
        after = self.tokens[self.index + 2 : self.index + 4]
        if self.scope.author or len(after) < 2 or after[0].value != "]":
            return False
        unclear = self.following.kind == "number" and after[1].kind in ("open", "name")
        if unclear and after[1].value != "{" and self.text[sqrt.start] != "S":
            shown = self.show(sqrt.start, after[1].end)
            raise InputError(
                f"{shown} has two readings. Write a root as in `w^(1/3)`, or a product with `*`."
            )
        return after[1].value == "{"

    def _function_exponent(self) -> Expression | None:
        """The 2 of `tanh^2(x)`."""
        if self.token.kind != "^":
            return None
        self.take()
        negations = self.signs()
        return self.negated(self.atom(), negations)

    def _argument(self, function: Token) -> Expression:
        if self.token.kind in ("open", "|"):
            self.nesting -= 1  # the function and its bracket are one level
            argument = self.bracket()
            self.nesting += 1
            return argument
        if not self.starts_factor():
            raise InputError(f"The function at the end of {self.behind()} needs an argument, in brackets.")
        factors = [self.power()]
        advice = "Put the function's argument in brackets."
        while self.token.kind in ("name", "constant") and not (self.after_space and self.starts_function()):
            after_command = self.text[self.previous.start] == "\\"
            if (self.after_space and not after_command) or function.value in _ROOTS or self.starts_function():
                raise self.two_readings(function.start, advice)
            factors.append(self.power())
        if self.token.kind == "open" and isinstance(factors[-1], Number) and function.value not in _ROOTS:
            raise self.two_readings(function.start, advice)
        return product_of(factors)

    def _nth_root(self) -> Expression:
        self.nesting -= 1
        degree, radicand = self.bracket(), self._latex_argument()
        self.nesting += 1
        return root(radicand, degree)

    def _latex_argument(self) -> Expression:
        """A group, or as in `\\frac12` one digit."""
        token = self.token
        if token.kind == "number" and len(token.value) > 1 and token.value.isdigit():
            self.token = self.tokens[self.index] = replace(
                token, value=token.value[1:], start=token.start + 1
            )
            return Number(Fraction(token.value[0]))
        if token.kind == "frac":
            raise self.missing_value()
        return self.atom()

    def _sum(self, token: Token) -> Expression:
        if token.kind == "function" and self.token.kind == "open":
            return self._aggregate(token, self._argument(token))
        return self._aggregate(token, self._product_after_operator(under_sum=True))

    def _aggregate(self, token: Token, body: Expression) -> Expression:
        if not self.scope.columns:
            raise InputError(
                f"This question has no data for {self.show(token.start, token.end)} to run over."
            )
        return Aggregate("mean" if token.value == "mean" else "sum", body)

    def _product_after_operator(self, *, under_sum: bool = False) -> Expression:
        bracketed = self.token.kind == "open"
        self.nesting -= bracketed
        body = self.term(under_sum=under_sum)
        self.nesting += bracketed
        return body

    def _derivative(self) -> Expression:
        operator = self.take()
        name = operator.value
        if self.token.kind == "*":
            self.take()
        if self.token.kind != "open":
            return Derivative(self._product_after_operator(), name)
        body = self.power()
        if self.starts_factor() and self.token.kind not in ("d/d", "d"):
            rest = self.term()
            if name in names(body) and name in names(rest):
                raise self.two_readings(
                    operator.start, "Bracket all that is differentiated, or write `*` after it."
                )
            body = Multiply((body, rest))
        return Derivative(body, name)

    def _differential(self) -> Expression:
        start = self.take().start
        body = self.power()
        if self.token.kind != "/d":
            raise InputError(f"{self.show(start, self.token.start)} needs its letter, as in `d(w^2)/dw`.")
        return Derivative(body, self.take().value)
