"""Read what a student typed, and judge it: numbers, formulas and lines of working."""

from questions.engine.answers.derivations.derivation_lines import read_derivation
from questions.engine.answers.derivations.derivations import derivation_reading, mark_derivation
from questions.engine.answers.formulas.forms import Form, complete_square, expand
from questions.engine.answers.formulas.formulas import FormulaKey, check_formula, formula_reading
from questions.engine.answers.numbers.numbers import check_number, number_reading, read_number
from questions.engine.answers.numbers.pasted_arrays import read_array
from questions.engine.answers.numbers.tolerance import Tolerance, number_text
from questions.engine.expressions.syntax.spelling.characters import is_blank

__all__ = [
    "Form",
    "FormulaKey",
    "Tolerance",
    "check_formula",
    "check_number",
    "complete_square",
    "derivation_reading",
    "expand",
    "formula_reading",
    "is_blank",
    "mark_derivation",
    "number_reading",
    "number_text",
    "read_array",
    "read_derivation",
    "read_number",
]
