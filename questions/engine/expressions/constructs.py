"""Read functions, sums over the data, LaTeX fractions and derivatives."""

from dataclasses import replace
from fractions import Fraction

from questions.engine.errors import InputError
from questions.engine.expressions.functions import FUNCTIONS, call, step
from questions.engine.expressions.operators import OperatorParser
from questions.engine.expressions.tokens import Token
from questions.engine.expressions.tree import (
    ONE,
    Add,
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


class FormulaParser(OperatorParser):
    """All that a student may write."""

    def construct(self) -> Expression:
        match self.token.kind:
            case "function":
                return self._function()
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

    def arguments(self) -> tuple[Expression, ...]:
        """A bracketed list."""
        if self.token.kind != "open":
            raise InputError(f"{self.behind()} needs its arguments in brackets.")
        opener = self.take()
        outer, self.within_bars = self.within_bars, False
        found = [self.expression()]
        while self.token.kind == ",":
            self.take()
            found.append(self.expression())
        self.close(opener)
        self.within_bars = outer
        return tuple(found)

    def _function(self) -> Expression:
        token = self.take()
        name = token.value
        if name in ("max", "min", "pow"):
            return self._function_of_several(token)
        if name in ("sum", "mean"):
            return self._sum(token)
        if self.text.startswith("\\sqrt[", token.start):
            return self._nth_root()
        exponent = self._function_exponent()
        if exponent == Negate(ONE):
            if f"arc{name}" not in FUNCTIONS:
                shown = self.show(token.start, self.previous.end)
                raise InputError(
                    f"{shown} has two readings. Write a division, or the inverse by its own name."
                )
            name, exponent = f"arc{name}", None
        value = _apply(name, self._argument(token))
        return value if exponent is None else Power(value, exponent)

    def _function_of_several(self, token: Token) -> Expression:
        arguments = self.arguments()
        if len(arguments) < 2 or (token.value == "pow" and len(arguments) > 2):
            shown = self.show(token.start, self.previous.end)
            raise InputError(f"{shown} needs two arguments, with a comma between them.")
        return Power(*arguments) if token.value == "pow" else Call(token.value, arguments)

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
        return (
            call("cbrt", radicand) if degree == Number(Fraction(3)) else Power(radicand, Divide(ONE, degree))
        )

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
        if not self.scope.columns:
            raise InputError(
                f"This question has no data for {self.show(token.start, token.end)} to run over."
            )
        if token.kind == "function" and self.token.kind == "open":
            body = self._argument(token)
        else:
            body = self._product_after_operator(under_sum=True)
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


def _apply(function: str, argument: Expression) -> Expression:
    if function in FUNCTIONS:
        return call(function, argument)
    if function == "heaviside":
        return step(argument)
    if function == "softplus":
        return call("ln", Add((ONE, call("exp", argument))))
    base = function.removeprefix("log ")
    logarithm = call("ln", argument)
    return logarithm if base == "e" else Divide(logarithm, call("ln", Number(Fraction(base))))
