"""The row of keys under an answer box, for what a phone's keyboard hides or lacks."""

from collections.abc import Collection

from questions.engine.expressions import Scope
from questions.engine.expressions.syntax.spelling.vocabulary import spellings_of

ARITHMETIC = ("(", ")", "+", "−", "/", "^", "²", "√")
CLOSED_FORMS = ("π", *ARITHMETIC)
POINTS = ("(", ")", ",", ":", "−", "/", "√")
MATRICES = ("ᵀ", "⊙", "‖", "[", "]", ",")


def formula_keys(scope: Scope, without: Collection[str]) -> tuple[str, ...]:
    """`without` has the letters that the student needn't type. It must tell no more than the box's instruction."""
    letters = (name for name in scope.declared if name not in without and name not in scope.sizes)
    return (
        *(min(spellings_of(name), key=len) for name in letters),
        *ARITHMETIC,
        *(("Σ",) if scope.columns else ()),
        *(MATRICES if scope.arrays else ()),
    )
