"""One expression tree: parse it, evaluate it, differentiate it, print it."""

from questions.engine.expressions.balls import UndefinedError
from questions.engine.expressions.derivatives import differentiate, without_innermost_factor, work_out
from questions.engine.expressions.exact import evaluate_exact
from questions.engine.expressions.arrays import FLOATS, Arithmetic, compile_expression, evaluate
from questions.engine.expressions.inspecting import kinks, write_out
from questions.engine.expressions.latex import name_to_latex, to_latex
from questions.engine.expressions.parsing import parse
from questions.engine.expressions.scope import Scope
from questions.engine.expressions.simplifying import number, simplify
from questions.engine.expressions.text import to_text
from questions.engine.expressions.tree import (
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
    Power,
    children,
    map_children,
    names,
    product_of,
    substitute,
    sum_of,
    walk,
)

__all__ = [
    "UndefinedError",
    "differentiate",
    "without_innermost_factor",
    "work_out",
    "evaluate_exact",
    "FLOATS",
    "Arithmetic",
    "compile_expression",
    "evaluate",
    "kinks",
    "write_out",
    "name_to_latex",
    "to_latex",
    "parse",
    "Scope",
    "number",
    "simplify",
    "to_text",
    "Add",
    "Aggregate",
    "Call",
    "Compare",
    "Constant",
    "Derivative",
    "Divide",
    "Expression",
    "Logic",
    "Multiply",
    "Name",
    "Negate",
    "Number",
    "Power",
    "children",
    "map_children",
    "names",
    "product_of",
    "substitute",
    "sum_of",
    "walk",
]
