"""One expression tree: parse it, differentiate it, print it."""

from questions.engine.expressions.derivatives import differentiate, without_innermost_factor, work_out
from questions.engine.expressions.inspecting import kinks, write_out
from questions.engine.expressions.printing.latex import name_to_latex, to_latex
from questions.engine.expressions.printing.text import to_text
from questions.engine.expressions.scope import Scope
from questions.engine.expressions.simplifying import number, simplify
from questions.engine.expressions.syntax.parsing import parse
from questions.engine.expressions.tree import (
    Add,
    Aggregate,
    Call,
    Compare,
    Constant,
    Derivative,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    Number,
    Piecewise,
    Power,
    children,
    map_children,
    names,
    product_of,
    substitute,
    sum_of,
    walk,
)
from questions.engine.expressions.working import derivative_steps

__all__ = [
    "Add",
    "Aggregate",
    "Call",
    "Compare",
    "Constant",
    "Derivative",
    "Divide",
    "Expression",
    "Multiply",
    "Name",
    "Negate",
    "Number",
    "Piecewise",
    "Power",
    "Scope",
    "children",
    "derivative_steps",
    "differentiate",
    "kinks",
    "map_children",
    "name_to_latex",
    "names",
    "number",
    "parse",
    "product_of",
    "simplify",
    "substitute",
    "sum_of",
    "to_latex",
    "to_text",
    "walk",
    "without_innermost_factor",
    "work_out",
    "write_out",
]
