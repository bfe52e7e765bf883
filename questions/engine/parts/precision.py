"""A field's tolerance: exact for marking one answer, and in floats for screening a batch."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from pydantic import Field as Key

from questions.engine.answers import Tolerance
from questions.engine.arithmetic.batch import Array, Batch, BatchVariant
from questions.engine.errors import QuestionError
from questions.engine.expressions import Number
from questions.engine.parts.reading.numeric_setting import NumericSetting
from questions.engine.parts.reading.source import PartSource
from questions.engine.spec.schema import Formula, PartSpec

BOUNDS: dict[str, dict[str, Any]] = {
    "decimals": {"least": 0, "most": 10, "whole": True},
    "figures": {"least": 1, "most": 12, "whole": True},
    "absolute": {"least": 0},
    "relative": {"least": 0, "most": 1},
    "range": {"shown": False},
}


class ToleranceSpec(PartSpec):
    decimals: Formula | None = Key(None, description="Decimal places to round to; 2 if no tolerance is given")
    figures: Formula | None = Key(None, description="Significant figures; 3 for rates, ratios and state")
    absolute: Formula | None = Key(None, description="How far off an answer may be; 0 means exact")
    relative: Formula | None = Key(None, description="How far off, as a share of the answer, such as 0.01")
    exact: bool = Key(
        False, description="The answer is a closed form such as 1/(2e), and a rounded decimal is wrong"
    )
    range: list[Formula] | None = Key(
        None, min_length=2, max_length=2, description="The lowest and the highest answer that pass"
    )


@dataclass(frozen=True, eq=False)
class Precision:
    kind: str
    settings: tuple[NumericSetting, ...]

    @property
    def rounds(self) -> bool:
        """Whether the student is asked to round."""
        return self.kind in ("decimals", "figures")

    def of(self, variant: BatchVariant) -> Tolerance:
        formulas = (setting.formula for setting in self.settings)
        return variant.shared(self, formulas, lambda: self._tolerance(variant))

    def _tolerance(self, variant: BatchVariant) -> Tolerance:
        if self.rounds:
            digits = self.settings[0].of(variant.batch)[variant.index]
            return (
                Tolerance(decimals=int(digits)) if self.kind == "decimals" else Tolerance(figures=int(digits))
            )
        first, last = (
            variant.number(setting.formula) or Fraction(0)
            for setting in (self.settings[0], self.settings[-1])
        )
        if self.kind == "range":
            return Tolerance(range=(min(first, last), max(first, last)))
        return Tolerance(absolute=abs(first)) if self.kind == "absolute" else Tolerance(relative=abs(first))

    def about(self, variant: BatchVariant) -> Tolerance:
        """The tolerance about a value other than the key. A range keeps its width."""
        own = self.of(variant)
        return Tolerance(absolute=(own.range[1] - own.range[0]) / 2) if own.range else own

    def width(self, batch: Batch, values: Array) -> Array:
        """The width of what passes about each value. Where the student rounds, it is the last place kept."""
        stated = batch.remember((self, "stated"), lambda: [setting.of(batch) for setting in self.settings])
        with np.errstate(all="ignore"):
            if self.kind == "figures":
                magnitude = np.floor(np.log10(np.abs(values) * (1 + 1e-13) + 1e-300))
                widths: Array = 10.0 ** (magnitude + 1 - stated[0])
            elif self.kind == "decimals":
                widths = 10.0 ** -stated[0]
            elif self.kind == "range":
                widths = np.abs(stated[1] - stated[0])
            else:
                widths = 2 * stated[0] * (np.abs(values) if self.kind == "relative" else 1)
        return widths

    def reach(self, batch: Batch, values: Array) -> Array:
        """How far from each value an answer may be. It is a hair generous, so float noise can't hide a pass."""
        with np.errstate(all="ignore"):
            found: Array = self.width(batch, values) * (0.5 + 1e-7) + 1e-13 * np.abs(values)
        return found


TWO_DECIMALS = Precision("decimals", (NumericSetting(Number(Fraction(2)), "decimals", **BOUNDS["decimals"]),))
THREE_FIGURES = Precision("figures", (NumericSetting(Number(Fraction(3)), "figures", **BOUNDS["figures"]),))
EXACT = Precision("absolute", (NumericSetting(Number(Fraction(0)), "absolute"),))
# Two ways to one number agree to this share of it, and no decimal that can be typed does.
CLOSED_FORM = Precision("relative", (NumericSetting(Number(Fraction(1, 10**23)), "exact"),))


def read_precision(source: PartSource[ToleranceSpec], fields: int = 1) -> Precision | None:
    """The tolerance that the part states, if it states one."""
    stated = {kind: value for kind in BOUNDS if (value := getattr(source.spec, kind, None)) is not None}
    if source.spec.exact:
        if stated:
            raise QuestionError(
                f"{source.key}.{next(iter(stated))}", "a part has one tolerance, and this one has `exact` too"
            )
        return CLOSED_FORM
    if not stated:
        return None
    kind, *others = stated
    if others:
        raise QuestionError(
            f"{source.key}.{others[0]}", f"a part has one tolerance, and this one has `{kind}` too"
        )
    if kind == "range" and fields > 1:
        raise QuestionError(f"{source.key}.range", "fits only a part with one answer; use `absolute` here")
    texts = stated[kind] if kind == "range" else [stated[kind]]
    return Precision(kind, tuple(source.numeric_setting(text, kind, **BOUNDS[kind]) for text in texts))
