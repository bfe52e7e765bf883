"""Which wrong methods lead to a typed formula."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from questions.engine.answers.results import Result
from questions.engine.arithmetic.batch import Array, Batch, BatchVariant
from questions.engine.diagnosis.feedback import diagnosed
from questions.engine.diagnosis.matching.probing import probed, same
from questions.engine.diagnosis.slips.matching import find_in_formula
from questions.engine.diagnosis.wrong_methods import wrong_methods
from questions.engine.expressions import Expression
from questions.engine.parts.part import Part


def faulty_probes(part: Part, batch: Batch, name: str) -> Array:
    """Shaped (wrong methods, probes, variants)."""
    faulty = (wrong.outcome.formulas[name] for wrong in wrong_methods(part))
    return batch.remember(
        (part, name), lambda: np.array([probed(each, part.model, batch) for each in faulty])
    )


def diagnose_formula(
    part: Part, variant: BatchVariant, name: str, typed: Expression, wrong: Result
) -> Result:
    def known_probes() -> Array:
        faulty = faulty_probes(part, variant.batch, name)
        right = probed(part.right_formulas[name], part.model, variant.batch)
        faulty = faulty.reshape(-1, *right.shape)
        return np.where(same(faulty, right)[:, None], np.nan, faulty)

    own = probed(typed, part.model, variant.alone)
    faulty = variant.batch.remember((part, "known", name), known_probes)[:, :, variant.index, None]
    known = [wrong_methods(part)[index] for index in np.flatnonzero(same(own, faulty))]
    return diagnosed(part, variant, name, wrong, known, partial(find_in_formula, part, variant, name, own))


def wrong_formulas(part: Part, variant: BatchVariant) -> Iterator[tuple[str, str, str]]:
    """The field, the mistake's code and the text that each wrong method leads to."""
    for name in part.names:
        for wrong in wrong_methods(part):
            if name in wrong.outcome.shaped or not wrong.outcome.shaped:
                yield (
                    name,
                    wrong.mistake.code,
                    wrong.outcome.formula_text(name, part.source.notation, variant),
                )
