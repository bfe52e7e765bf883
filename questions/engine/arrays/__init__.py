"""Formulas with vectors and matrices: read, shape, differentiate and print them, and lower them to scalars."""

from questions.engine.arrays.algebra.derivatives import NoMatrixFormError
from questions.engine.arrays.lowering import entry_names
from questions.engine.arrays.shaped import Shaped, backward_pass, parse_shaped
from questions.engine.arrays.tree import check_shapes
from questions.engine.expressions.scope import Shape

__all__ = [
    "NoMatrixFormError",
    "Shape",
    "Shaped",
    "backward_pass",
    "check_shapes",
    "entry_names",
    "parse_shaped",
]
