"""Measure how many slips are diagnosed, and how quickly: python -m benchmarks.slips [tuning|fresh] [--show]

`slips.yaml` gives each question's working as lines that SymPy runs, and each slip as a change to that text. The
slips are model-labelled. The thresholds were set on the `tuning` questions, and not on the `fresh` ones.

A slip's cause is the mistake that it is put down to on most variants when typed to 10 figures, where nothing fits by
chance. A diagnosis is true if its message names that cause. `--show` prints each cause beside its slip, to be read.
"""

import argparse
import logging
import random
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import math_verify
import sympy
import yaml

from questions.engine import Question, Result, Status, Variant, dump_spec, load_question
from questions.engine.diagnosis.codes import is_found
from questions.engine.diagnosis.slips.listing import slips
from questions.engine.diagnosis.slips.matching import find_in_number

CASES = Path(__file__).with_suffix(".yaml")
BANK = Path(__file__).parents[1] / "questions" / "bank"
POOL = 40
COLUMNS = ("true", "first", "other", "near", "near, found", "anywhere")
STRAYS = {"near": (0.5, 1.5), "anywhere": (-3, 3)}  # the slips are thickest near the key
NAMES = {name: sympy.Symbol(name) for name in ("beta", "gamma")} | {
    "sigmoid": lambda z: 1 / (1 + sympy.exp(-z))
}
UNRELATED = (
    "A*w + B",
    "A*w^2 - B",
    "A*sin(w) + B*w",
    "exp(w/A)",
    "w^3 + A*w",
    "A/(w + B)",
    "A*w*(w + B)",
    "A",
)


@dataclass(frozen=True)
class Case:
    question: Question
    field: str
    working: str  # the last line gives the answer
    slips: Mapping[str, list[str]]  # pairs of a text in the working and what it becomes

    @property
    def is_formula(self) -> bool:
        return self.question.kinds[self.field] != "number"

    def worked(self, variant: Variant, slip: str = "") -> Any:
        text, changes = self.working, self.slips.get(slip, [])
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text, (slip, old)
            text = text.replace(old, new)
        known = {
            sympy.Symbol("lam" if name == "lambda" else name): sympy.Rational(value)  # a keyword to SymPy
            for name, value in variant.parameters.items()
        }
        for name, _, formula in (line.partition(" = ") for line in text.split(";")):
            value = _read(formula).xreplace(known)
            known[sympy.Symbol(name.strip())] = value = value if self.is_formula else value.evalf(30)
        return value

    def marked(self, variant: Variant, text: str) -> Result:
        return variant.mark({self.field: text}).fields[self.field]

    def as_asked(self, variant: Variant, value: Any) -> str:
        if self.is_formula:
            return str(value)
        tolerance = self.question.part_of[self.field].precision(self.field).of(variant.in_batch)
        if tolerance.figures:
            return f"{float(value):.{tolerance.figures}g}"
        return f"{float(value):.{tolerance.decimals or 0}f}"

    def fitting(self, variant: Variant, value: Any) -> set[str]:
        """The codes of all that gives this very value."""
        text, part = self.to_figures(10, variant, value), self.question.part_of[self.field]
        found = (
            [] if self.is_formula else find_in_number(part, variant.in_batch, self.field, text, float(value))
        )
        return {*self.marked(variant, text).mistakes, *(slip.code for slip in found)}

    def names(self, variant: Variant, result: Result, code: str) -> bool:
        found = (slip for slip in slips(self.question.part_of[self.field]) if slip.code == code)
        return code in result.mistakes or any(
            slip.told(variant.in_batch)[0] in result.message for slip in found
        )

    def to_figures(self, figures: int, _: Variant, value: Any) -> str:
        return str(value) if self.is_formula else f"{float(value):#.{figures}g}"


@cache
def _read(formula: str) -> Any:
    return sympy.sympify(formula, locals=NAMES, rational=True)


def _question(given: str | dict[str, Any]) -> Question:
    """A shipped question's slug, or the keys of a question file."""
    if isinstance(given, str):
        return load_question(next(BANK.glob(f"*/{given}.yaml")).read_text(encoding="utf-8"))
    return load_question(dump_spec({"slug": "slips", "title": "Slips", "prompt": "Work it out.", **given}))


def cases(group: str) -> Iterator[Case]:
    for entry in yaml.safe_load(CASES.read_text(encoding="utf-8"))[group]:
        working = entry["working"]
        if "repeat" in entry:
            working = ";".join([working, *[entry["repeat"]] * entry.get("times", 1)])
        yield Case(_question(entry["question"]), entry["field"], working, entry["slips"])


def _stray(case: Case, right: Any, draw: random.Random, between: tuple[float, float]) -> Any:
    """A wrong answer that no slip led to. A number is the key times something `between` two bounds."""
    if case.is_formula:
        numbers = {sympy.Symbol("A"): draw.randint(2, 19), sympy.Symbol("B"): draw.randint(1, 19)}
        letter = sympy.Symbol(case.question.context.model.weights[0])
        return _read(draw.choice(UNRELATED)).xreplace({**numbers, sympy.Symbol("w"): letter})
    return float(right) * draw.uniform(*between)


def _milliseconds(call: Callable[[], object]) -> float:
    start = time.thread_time()
    call()
    return 1000 * (time.thread_time() - start)


def _by_math_verify(key: Any, latex: str) -> None:
    math_verify.verify(key, math_verify.parse(latex))


class Tally:
    def __init__(self, students: int, show: bool) -> None:
        self.students, self.show, self.draw = students, show, random.Random(0)
        self.shares: dict[tuple[str, str], list[bool]] = defaultdict(list)
        self.times: dict[tuple[str, str], list[float]] = defaultdict(list)

    def add(self, case: Case) -> None:
        variants = case.question.variants(POOL)[: self.students]
        rights = [case.worked(variant) for variant in variants]
        for variant, right in zip(variants, rights, strict=True):
            assert case.marked(variant, case.to_figures(12, variant, right)).status is Status.CORRECT, (
                case.working
            )
        ways: dict[str, Callable[[Variant, Any], str]] = {"Formulas": case.as_asked}
        if not case.is_formula:
            ways = {
                "Numbers, rounded as asked": case.as_asked,
                "Numbers, to 4 figures": partial(case.to_figures, 4),
            }
        for slip in case.slips:
            values = {variant: case.worked(variant, slip) for variant in variants}
            values = {variant: value for variant, value in values.items() if case.is_formula or value.is_real}
            self._time(case, values, dict(zip(variants, rights, strict=True)))
            self._diagnose(case, slip, values, ways)
        for (way, typed), (where, between) in product(ways.items(), STRAYS.items()):
            for variant, right in list(zip(variants, rights, strict=True)) * 10:
                result = case.marked(variant, text := typed(variant, _stray(case, right, self.draw, between)))
                if result.status is Status.INCORRECT:
                    self.shares[way, where].append(bool(result.mistakes))
                    self.shares[way, f"{where}, found"].append(any(map(is_found, result.mistakes)))
                    if self.show and case.is_formula and result.mistakes:
                        print(f"STRAY {text}: {case.question.mistake_label(result.mistakes[0])}")

    def _time(self, case: Case, values: Mapping[Variant, Any], rights: Mapping[Variant, Any]) -> None:
        kind = "Formulas" if case.is_formula else "Numbers"
        written = sympy.latex if case.is_formula else str
        answers = {variant: case.as_asked(variant, value) for variant, value in values.items()}
        self.times[kind, "ours"] += [_milliseconds(partial(case.marked, *each)) for each in answers.items()]
        for variant, text in answers.items():
            key = math_verify.parse(
                f"${written(rights[variant] if case.is_formula else float(rights[variant]))}$"
            )
            latex = f"${written(values[variant] if case.is_formula else text)}$"
            self.times[kind, "theirs"].append(_milliseconds(partial(_by_math_verify, key, latex)))

    def _diagnose(
        self,
        case: Case,
        slip: str,
        values: Mapping[Variant, Any],
        ways: Mapping[str, Callable[[Variant, Any], str]],
    ) -> None:
        wrong = [
            (each, value)
            for each, value in values.items()
            if case.marked(each, case.to_figures(10, each, value)).status is Status.INCORRECT
        ]
        codes = Counter(code for each in wrong for code in case.fitting(*each))
        most = max(codes.values(), default=0)
        causes = sorted(code for code, times in codes.items() if times == most and 2 * times > len(wrong))
        for way, typed in ways.items():
            for variant, value in values.items():
                result = case.marked(variant, typed(variant, value))
                if result.status is Status.INCORRECT:
                    true = any(case.names(variant, result, cause) for cause in causes)
                    self.shares[way, "true"].append(true)
                    self.shares[way, "first"].append(not set(causes).isdisjoint(result.mistakes))
                    self.shares[way, "other"].append(bool(result.mistakes) and not true)
        if self.show:
            labels = "; ".join(map(case.question.mistake_label, causes))
            print(f"{slip}: {labels or 'NOT FOUND'} ({most} of {len(wrong)})")

    def report(self) -> None:
        print(
            "| Typed | Answers | True | in `mistakes` | Another cause | Near strays | as a slip | Wide strays |"
            "\n|---|---|---|---|---|---|---|---|"
        )
        for way in sorted({way for way, _ in self.shares}):
            shares = (f"{statistics.mean(self.shares[way, each]):.1%}" for each in COLUMNS)
            print(f"| {way} | {len(self.shares[way, 'true'])} | {' | '.join(shares)} |")
        print(
            "\n| Wrong answers | Marked and diagnosed: median | Slowest | math-verify: median |\n|---|---|---|---|"
        )
        for kind in ("Numbers", "Formulas"):
            ours, theirs = (statistics.median(self.times[kind, each]) for each in ("ours", "theirs"))
            slowest = max(self.times[kind, "ours"])
            print(f"| {kind} | {ours:.3f} ms | {slowest:.0f} ms | {theirs:.3f} ms ({theirs / ours:.0f}×) |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", nargs="?", default="fresh", choices=("tuning", "fresh"))
    parser.add_argument("--students", type=int, default=8, help=f"who make each slip; at most {POOL}")
    parser.add_argument("--show", action="store_true", help="print each slip's cause")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    tally = Tally(options.students, options.show)
    for case in cases(options.group):
        tally.add(case)
    tally.report()


if __name__ == "__main__":
    main()
