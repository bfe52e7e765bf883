"""Print an expression as it would be written on a board."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from questions.engine.expressions.syntax.spelling.characters import GREEK
from questions.engine.expressions.syntax.spelling.digits import decimal_places, with_places
from questions.engine.expressions.syntax.spelling.vocabulary import split_name
from questions.engine.expressions.tree import (
    ONE,
    ROW_COUNT,
    Add,
    Aggregate,
    Call,
    Compare,
    Constant,
    Derivative,
    Divide,
    Expression,
    Logic,
    Multiply,
    Name,
    Negate,
    Number,
    Piecewise,
    Power,
    indicated,
    names,
)

# How tightly each kind of node holds together. An operator such as Σ takes in whatever follows it.
_LOGIC, _SUM, _SIGNED, _OPERATOR, _PRODUCT, _FRACTION, _POWER, _ATOM = range(8)
_SQUARED_BY_NAME = frozenset({"sin", "cos", "tan", "sec", "csc", "cot", "sinh", "cosh", "tanh", "coth"})
_COMMANDS = _SQUARED_BY_NAME | {"exp", "ln", "arcsin", "arccos", "arctan", "max", "min"}
_FENCES = {
    "sqrt": (r"\sqrt{", "}"),
    "cbrt": (r"\sqrt[3]{", "}"),
    "abs": (r"\left|", r"\right|"),
    "floor": (r"\left\lfloor ", r"\right\rfloor"),
    "ceil": (r"\left\lceil ", r"\right\rceil"),
}
_RELATIONS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_TALL = re.compile(r"\\frac|\\sum|\\begin")


def to_latex(
    expression: Expression, columns: Collection[str] = (), symbols: Mapping[str, str] | None = None
) -> str:
    """LaTeX without delimiters. The data's `columns` get the subscript i, and `symbols` overrides names."""
    return _Printer(columns, symbols or {}, "e" in names(expression).union(symbols or ())).latex(
        expression, _LOGIC
    )


@lru_cache(maxsize=1024)
def name_to_latex(name: str, index: str = "") -> str:
    """`eta` as η, `w1` as w₁ and `batch_size` as a word. `index` joins any subscript that the name has."""
    if name.endswith("]") and "[" in name[1:]:  # an array's entry, such as `W[1,2]`
        name, _, index = name[:-1].partition("[")
    stem, subscript = split_name(name)
    if subscript == "hat" or (len(stem) == 4 and stem.endswith("hat") and not subscript):
        letter, subscript = rf"\hat{{{_word(stem.removesuffix('hat'))}}}", ""
    elif stem in GREEK or len(stem) == 1:
        letter = {"epsilon": r"\varepsilon"}.get(stem) or _word(stem)
    elif subscript.isdigit():
        letter = _word(stem)
    else:
        letter, subscript = _word(name), ""
    lowered = ",".join(filter(None, (subscript if subscript.isdigit() else _word(subscript), index)))
    return f"{letter}_{{{lowered}}}" if lowered else letter


def matrix_to_latex(rows: Iterable[Iterable[str]]) -> str:
    return r"\begin{bmatrix} " + r" \\ ".join(" & ".join(row) for row in rows) + r" \end{bmatrix}"


def _word(word: str) -> str:
    if word in GREEK:
        return f"\\{word}"
    return word if len(word) <= 1 else r"\mathrm{" + word.replace("_", r"\_") + "}"


def _bracketed(latex: str) -> str:
    return rf"\left({latex}\right)" if _TALL.search(latex) else f"({latex})"


@dataclass(frozen=True, slots=True)
class _Printer:
    columns: Collection[str]
    symbols: Mapping[str, str]
    e_is_a_name: bool

    def latex(self, node: Expression, tightness: int) -> str:
        """The node, in brackets if it holds together less tightly than its place needs."""
        latex, own = self._bare(node)
        return _bracketed(latex) if own < tightness else latex

    def _bare(self, node: Expression) -> tuple[str, int]:
        match node:
            case Name(name):
                return self._name(name), _ATOM
            case Number(value):
                return _number(value)
            case Add(terms):
                latex = self.latex(terms[0], _SUM)
                for term in terms[1:]:
                    if isinstance(term, Negate):
                        latex += f" - {self.latex(term.operand, _OPERATOR)}"
                    else:
                        latex += f" + {self.latex(term, _OPERATOR)}"
                return latex, _SUM
            case Negate(operand):
                return f"-{self.latex(operand, _OPERATOR)}", _SIGNED
            case Multiply(factors):
                return self._product(factors)
            case Divide(above, below):
                return rf"\frac{{{self.latex(above, _LOGIC)}}}{{{self.latex(below, _LOGIC)}}}", _FRACTION
            case Power(Call(function, (argument,)), Number(value)) if (
                value > 0 and function in _SQUARED_BY_NAME
            ):
                return (
                    f"\\{function}^{{{_number(value)[0]}}}{_bracketed(self.latex(argument, _LOGIC))}",
                    _POWER,
                )
            case Power(base, exponent):
                return f"{self.latex(base, _ATOM)}^{{{self.latex(exponent, _LOGIC)}}}", _POWER
            case Call(function, (argument,)):
                return self._call(function, self.latex(argument, _LOGIC))
        return self._bare_rare(node)

    def _bare_rare(self, node: Expression) -> tuple[str, int]:
        match node:
            case Constant(name):
                return "e" if name == "e" else r"\pi", _ATOM
            case Call(function, arguments):
                return self._call(
                    function, ", ".join([self.latex(argument, _LOGIC) for argument in arguments])
                )
            case Aggregate(kind, body):
                return self._aggregate(body, "1" if kind == "mean" else "")
            case Derivative(body, name):
                inside = self.latex(body, _LOGIC)
                operator = rf"\frac{{\partial}}{{\partial {self._name(name)}}}"
                return rf"{operator}\left[{inside}\right]", _FRACTION
            case Compare(operator, left, right):
                return (
                    f"{self.latex(left, _SUM)} {_RELATIONS.get(operator, operator)} {self.latex(right, _SUM)}",
                    _SUM,
                )
            case Logic("not", (operand,)):
                return rf"\text{{not }} {self.latex(operand, _ATOM)}", _SUM
            case Logic(operator, operands):
                return rf" \text{{ {operator} }} ".join(
                    [self.latex(operand, _SUM) for operand in operands]
                ), _LOGIC
            case Piecewise():
                return self._cases(node)
        raise TypeError(node)

    def _aggregate(self, body: Expression, above: str, below: str = "") -> tuple[str, int]:
        """A sum over the rows or, with a number `above` their count, a multiple of a mean."""
        rows = self._name(ROW_COUNT)
        share = rf"\frac{{{above}}}{{{below}{rows}}}" if above else ""
        return rf"{share}\sum_{{i=1}}^{{{rows}}} {self.latex(body, _PRODUCT)}", _OPERATOR

    def _cases(self, node: Piecewise) -> tuple[str, int]:
        if condition := indicated(node):
            return rf"\mathbf{{1}}[{self.latex(condition, _LOGIC)}]", _POWER
        rows = [
            rf"{self.latex(value, _SUM)} & \text{{if }} {self.latex(condition, _LOGIC)}"
            for condition, value in node.cases
        ]
        if node.otherwise is not None:
            rows.append(rf"{self.latex(node.otherwise, _SUM)} & \text{{otherwise}}")
        # Cases have no closing brace, so they need a bracket wherever something could follow them.
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", _LOGIC

    def _name(self, name: str) -> str:
        return self.symbols.get(name) or name_to_latex(name, "i" if name in self.columns else "")

    def _call(self, function: str, inside: str) -> tuple[str, int]:
        if function in _FENCES:
            opening, closing = _FENCES[function]
            return opening + inside + closing, _ATOM if function == "abs" else _POWER
        if function == "exp" and not self.e_is_a_name and not _TALL.search(inside):
            return f"e^{{{inside}}}", _POWER
        command = f"\\{function}" if function in _COMMANDS else rf"\operatorname{{{function}}}"
        return (r"\sigma" if function == "sigmoid" else command) + _bracketed(
            inside
        ), _POWER if function == "ln" else _ATOM

    def _product(self, factors: tuple[Expression, ...]) -> tuple[str, int]:
        match factors:
            case (Number(value), Aggregate("mean", body)) if value > 0 and value.denominator == 1:
                return self._aggregate(body, _number(value)[0])
            case (Divide(above, Number() as below), Aggregate("mean", body)) if above == ONE:
                return self._aggregate(body, "1", self.latex(below, _ATOM))
        latex, tightness = "", _PRODUCT
        for place, factor in enumerate(factors):
            piece, own = self._bare(factor)
            if own == _OPERATOR and place == len(factors) - 1:
                tightness = _OPERATOR
            elif own == _SIGNED and place == 0:
                tightness = _SIGNED
            elif own < _PRODUCT:
                piece = _bracketed(piece)
            latex += (_joint(latex, factors[place - 1], piece) if place else "") + piece
        return latex, _SIGNED if latex.startswith("-") else tightness


def _joint(left: str, before: Expression, right: str) -> str:
    """What goes between two factors: a dot wherever side by side would read as something else."""
    if right.startswith(" ") or left.endswith(" "):  # a sign of its own, such as ⊙
        return ""
    if right[0].isdigit() or re.match(r"(?:\\left)?\(-[0-9.]+\)", right):
        return r" \times "
    if right.startswith((r"\frac", r"\mathbf")) or isinstance(before, Derivative):
        return r" \cdot "
    if right.startswith(r"\mathrm") or (
        isinstance(before, Name) and name_to_latex(before.name).startswith(r"\mathrm")
    ):
        return r" \cdot "
    return " " if _ENDS_IN_COMMAND.search(left[-16:]) or (left[-1].isdigit() and right[0] in "eE") else ""


def _number(value: Fraction) -> tuple[str, int]:
    if value.numerator < 0:
        return "-" + _number(-value)[0], _SIGNED
    places = decimal_places(value)
    if places is None:
        above, below = (with_places(Fraction(part), 0) for part in (value.numerator, value.denominator))
        return rf"\frac{{{above}}}{{{below}}}", _FRACTION
    text = with_places(value, places)
    figures = text.replace(".", "").strip("0")
    if len(text) - len(figures) < 8:
        return text, _ATOM
    exponent = len(text) - 1 if places == 0 else len(figures) - places - 1
    scale = f"10^{{{exponent}}}"
    if figures == "1":
        return scale, _POWER
    return rf"{f'{figures[0]}.{figures[1:]}'.rstrip('.')} \times {scale}", _PRODUCT
