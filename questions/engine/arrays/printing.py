"""Print a shaped formula. Each node gets a stand-in: a scalar expression that prints as the node should."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from questions.engine.arrays.tree import (
    OPEN,
    SCALAR,
    Node,
    Size,
    entry_name,
    is_a,
    is_square,
    nodes_in,
    size_of,
)
from questions.engine.expressions import (
    Add,
    Call,
    Expression,
    Multiply,
    Name,
    Negate,
    Power,
    map_children,
    product_of,
    to_latex,
    to_text,
)
from questions.engine.expressions.printing.latex import matrix_to_latex
from questions.engine.expressions.tree import ONE

_PRIVATE_USE = 0xF0000  # letters that no question has, to stand for pieces already printed


def shaped_latex(formula: Expression, columns: Collection[str], symbols: Mapping[str, str]) -> str:
    printer = _Printer(True, columns, dict(symbols))
    return printer.printed(printer.stand_in(formula))


def shaped_text(formula: Expression) -> str:
    """Parsing this gives an equal formula."""
    printer = _Printer(False)
    return printer.printed(printer.stand_in(formula))


def in_words(formula: Expression) -> str:
    """For a message: `X`, `Xᵀ` or `(Xw − y)`."""
    text = shaped_text(formula).replace("^T", "ᵀ").replace(" - ", " − ")
    text = re.sub(r"(?<![A-Za-z]{2})\*(?![A-Za-z]{2}|[0-9])", "", text).replace("*", "·")
    text = text if len(text) <= 40 else f"{text[:40]}…"
    return f"({text})" if " " in text and not isinstance(formula, Node | Call) else text


def size_in_words(size: Size) -> str:
    """Such as "is n × d" or "has n entries"."""
    if OPEN in size:
        return "is square" if is_square(size) else "is a row" if size[0] == 1 else "is a vector"
    if size[1] == 1:
        return "is one number" if size == SCALAR else f"has {size[0]} entries"
    return f"is {size[0]} × {size[1]}"


@dataclass(frozen=True, slots=True)
class _Printer:
    latex: bool
    columns: Collection[str] = ()
    symbols: dict[str, str] = field(default_factory=dict)

    def printed(self, stand_in: Expression) -> str:
        return (
            to_latex(stand_in, self.columns, self.symbols)
            if self.latex
            else to_text(stand_in).replace("*⊙*", " ⊙ ")
        )

    def piece(self, text: str, latex: str, *parts: Expression) -> Name:
        """One unbreakable piece, from the pattern for this kind of output. Each `#` takes a part."""
        first, *rest = (latex if self.latex else text).split("#")
        piece = first + "".join(self.printed(part) + after for part, after in zip(parts, rest, strict=True))
        if not self.latex:
            return Name(piece)
        letter = chr(_PRIVATE_USE + len(self.symbols))
        self.symbols[letter] = piece
        return Name(letter)

    def bracketed(self, stand_in: Expression) -> Expression:
        return self.piece("(#)", r"\left(#\right)" if "\\frac" in self.printed(stand_in) else "(#)", stand_in)

    def stand_in(self, formula: Expression) -> Expression:
        match formula:
            case Node(operation=operation):
                return _STAND_INS[operation](self, formula, *map(self.stand_in, formula.operands))
            case Multiply(factors):
                return self._scaled(factors)
            case Power(base, exponent) if is_square(size_of(base)):
                bare = self.stand_in(base) if is_a("array", base) else self.bracketed(self.stand_in(base))
                return self.piece("(#.^(#))", r"{#^{\odot #}}", bare, self.stand_in(exponent))
        return map_children(formula, self.stand_in)

    def _scaled(self, factors: tuple[Expression, ...]) -> Expression:
        """Numbers first, and then the arrays with ⊙ between them."""
        alone = sum(bool(nodes_in(factor)) for factor in factors) == 1
        numbers: list[Expression] = []
        arrays: list[Expression] = []
        several = sum(size_of(factor) != SCALAR for factor in factors) > 1
        for factor in factors:
            stand_in, is_number = self.stand_in(factor), size_of(factor) == SCALAR
            if isinstance(stand_in, Multiply) and (several or (is_number and not alone)):
                stand_in = self.bracketed(stand_in)
            if is_number:
                numbers += _factors(stand_in)
            else:
                arrays += [self.piece("⊙", r" \odot "), stand_in] if arrays else _factors(stand_in)
        return product_of(numbers + arrays)

    def product(self, node: Node, *stand_ins: Expression) -> Expression:
        factors: list[Expression] = []
        for operand, stand_in in zip(node.operands, stand_ins, strict=True):
            scaled = not factors and isinstance(operand, Multiply) and len(nodes_in(operand)) == 1
            bare = is_a("product", operand) or scaled or not isinstance(stand_in, Multiply)
            factors += _factors(stand_in) if bare else [self.bracketed(stand_in)]
        return Multiply(tuple(factors))

    def literal(self, node: Node, *entries: Expression) -> Expression:
        rows, columns = map(int, node.size)
        row = ", ".join("#" * columns)
        text = ", ".join([row if columns == 1 else f"[{row}]"] * rows)
        return self.piece(f"[{text}]", matrix_to_latex(["#" * columns] * rows), *entries)

    def filled(self, node: Node) -> Expression:
        rows, columns = node.size
        if node.operation == "identity":
            return self.piece("I" if rows == OPEN else f"eye({rows})", "I")
        text = (
            r"\mathbf{1}" if rows == OPEN else f"ones({rows})" if columns == 1 else f"ones({rows}, {columns})"
        )
        return self.piece(
            text, r"\boldsymbol{1}" if columns == 1 else rf"\boldsymbol{{1}}_{{{rows} \times {columns}}}"
        )

    def entry(self, node: Node, owner: Expression) -> Expression:
        indexes = ",".join(map(str, node.detail))
        pattern = f"(#)_{{{indexes}}}" if "_" in self.printed(owner) else f"#_{{{indexes}}}"
        return self.piece(entry_name("#", node.detail), pattern, owner)

    def row(self, node: Node, owner: Expression) -> Expression:
        """A matrix's row is xᵢ as a column, and Xᵢ as a row."""
        is_column, is_named = node.size[0] != 1, is_a("array", node.operands[0])
        if is_column and is_named and (name := to_text(node.operands[0])).isupper():
            owner, is_column = Name(name.lower()), False
        bare = isinstance(owner, Name) and "_" not in self.printed(owner)
        stand_in = self.piece(
            f"#_{node.detail}", f"#_{node.detail}", owner if bare else self.bracketed(owner)
        )
        return _STAND_INS["transpose"](self, node, stand_in) if is_column else stand_in

    def over_rows(self, node: Node, body: Expression) -> Expression:
        index, count = node.detail
        term = self.bracketed(body) if isinstance(body, Add | Negate) else body
        return self.piece(f"(sum_{index} #)", rf"\sum_{{{index}=1}}^{{{count}}} #", term)

    def slope(self, node: Node, argument: Expression) -> Expression:
        command = r"\sigma" if node.detail == "sigmoid" else rf"\operatorname{{{node.detail}}}"
        inside = r"\left(#\right)" if "\\begin" in self.printed(argument) else "(#)"
        return self.piece(f"{node.detail}'(#)", f"{command}'{inside}", argument)


def _factors(stand_in: Expression) -> list[Expression]:
    return list(stand_in.factors) if isinstance(stand_in, Multiply) else [stand_in]


def _pattern(text: str, latex: str) -> Callable[..., Expression]:
    return lambda printer, _, *stand_ins: printer.piece(text, latex, *stand_ins)


def _function(_: _Printer, node: Node, argument: Expression) -> Expression:
    return Call(node.operation, (argument,))


_STAND_INS: dict[str, Callable[..., Expression]] = {
    "array": lambda _, node: Name(node.name),
    "literal": _Printer.literal,
    "identity": _Printer.filled,
    "ones": _Printer.filled,
    "entry": _Printer.entry,
    "row": _Printer.row,
    "over rows": _Printer.over_rows,
    "product": _Printer.product,
    "slope": _Printer.slope,
    "transpose": lambda printer, _, stand_in: Power(stand_in, printer.piece("T", r"\top")),
    "inverse": lambda _, __, stand_in: Power(stand_in, Negate(ONE)),
    "norm": _pattern("norm(#)", r"\left\|#\right\|"),
    "derivative": _pattern("diff(#, #)", r"\frac{\partial \left(#\right)}{\partial #}"),
    **dict.fromkeys(("sum", "trace", "det", "diag", "softmax"), _function),
}
