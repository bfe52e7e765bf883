"""Draw candidates, keep the fair ones, and account for the rest."""

import random
from collections import Counter, defaultdict
from collections.abc import Generator, Hashable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, zip_longest

import numpy as np

from questions.engine.answers.results import Status
from questions.engine.arithmetic.batch import Array, Batch, BatchVariant, Mask, joined
from questions.engine.arithmetic.number_types.decimals import each
from questions.engine.errors import QuestionError
from questions.engine.expressions import names
from questions.engine.limits import MAX_CANDIDATES, MAX_VARIANTS
from questions.engine.parts.checked_question import CheckedQuestion
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.part import Part
from questions.engine.screening.answers import part_flaws
from questions.engine.screening.trials import MistakeTrial, trials
from questions.engine.spec.parameters.parameters import combinations, draws
from questions.engine.variants.variant import Variant

SAMPLE = 500  # candidates from which to tell which mistakes count
LEAST_SAMPLE = 30  # for a question so large that SAMPLE of it would take more than SAMPLE_WORK operations
SAMPLE_WORK = 5_000_000
RULE_COST = 60  # operations in an optimizer's own lines, for one weight
HOPELESS = 6  # samples without one fair variant, after which no more are tried; one, if none had a key
SPREAD_EFFORT = 8  # candidates for each variant, spent on finding the rarer answers
LOPSIDED = 0.7


@dataclass(frozen=True, slots=True)
class Survey:
    variants: tuple[Variant, ...]
    candidates: int  # distinct sets of numbers that were tried
    removed: Mapping[str, int]  # each removed candidate, under the first rule that it broke
    warnings: tuple[str, ...]


def survey_steps(question: CheckedQuestion, count: int, seed: int | str | None) -> Iterator[Survey | None]:
    """None after each piece of the work, so that a worker can do something else in between; and last, the survey."""
    if not 0 <= count <= MAX_VARIANTS:
        raise QuestionError("", f"a question can have from 0 to {MAX_VARIANTS:,} variants")
    search = _Search(question, seed)
    while search.wants_more(count) and (yield from search.try_batch(count)):
        yield None
    if not search.fair:
        raise search.refusal()
    # Take from each answer's variants in turn; then shuffle, so that any share of the pool is as well spread.
    in_turn = (pair for turn in zip_longest(*search.fair.values()) for pair in turn if pair)
    chosen = list(islice(in_turn, count))
    random.Random(seed).shuffle(chosen)
    variants = tuple(Variant(question, in_batch) for _, in_batch in chosen)
    for variant in variants[:1]:
        _check_key(variant)
    warnings = (*search.warnings, *_lopsided(question, [outcomes for outcomes, _ in chosen]))
    removed = {reason: times for (_, reason), times in search.removed.most_common()}
    yield Survey(variants, search.candidates, removed, tuple(dict.fromkeys(warnings)))


class _Search:
    def __init__(self, question: CheckedQuestion, seed: int | str | None) -> None:
        self.question = question
        self.is_fixed = question.has_fixed_numbers
        model = question.context.model
        cost = (model.update_cost + RULE_COST * len(model.weights)) * sum(
            part.effort for part in question.parts
        )
        self.sample = int(np.clip(SAMPLE_WORK // cost, LEAST_SAMPLE, SAMPLE))
        self.draws = draws(question.parameters, seed)
        self.waiting: list[Batch] = []  # drawn, and not yet looked at
        self.candidates = self.solved = 0
        self.removed: Counter[tuple[str, str]] = Counter()
        self.fair: dict[tuple[Hashable, ...], list[tuple[tuple[Hashable, ...], BatchVariant]]] = defaultdict(
            list
        )
        self.counted: dict[Part, list[bool]] = {}
        self.warnings: list[str] = []
        if combinations(question.parameters) == 1:
            self.warnings.append("The numbers are fixed, so every student gets the same question.")

    def wants_more(self, count: int) -> bool:
        if not self.fair:
            return self.solved < self.sample * (HOPELESS if self.counted else 1)
        sizes = [len(found) for found in self.fair.values()]
        if sum(sizes) < count:
            return self.solved < max(MAX_CANDIDATES * self.sample // SAMPLE, 2 * count)
        evenly = sum(min(size, -(-count // len(sizes))) for size in sizes)
        return evenly < 0.9 * count and self.solved < SPREAD_EFFORT * count * self.sample / SAMPLE

    def try_batch(self, count: int) -> Generator[None, None, bool]:
        """Look at one more batch. False when there are no more candidates."""
        found = sum(map(len, self.fair.values()))
        lacking = (count - found) * (self.solved + 1) / (found + 1) if found < count else count
        size = int(np.clip(1.25 * lacking, self.sample // 5 if self.solved else self.sample, 5 * self.sample))
        batch = self._meeting_requirements(size)
        if batch is None:
            return False
        self.solved += batch.size
        batch = self.question.solved(batch)
        flaws = list(self._setting_flaws(batch))
        for part in self.question.parts:
            yield
            flaws += part_flaws(part, batch)
        usable = self._remove([flaw for flaw in flaws if flaw.fatal], np.ones(batch.size, dtype=bool))
        flaws = [flaw for flaw in flaws if not flaw.fatal]
        if usable.any():
            for part in self.question.parts:
                yield
                tried = [trial for trial in trials(part, batch) if not trial.mistake.never_counts]
                flaws += self._hidden_mistakes(part, tried, usable, sampled=batch.size >= size)
        if self.is_fixed:
            self.warnings += [
                f"It is served as it is, although {flaw.reason}." for flaw in flaws if flaw.variants.any()
            ]
        fair = usable if self.is_fixed else self._remove(flaws, usable)
        outcomes = [
            part.outcomes(batch) if part.outcomes else [None] * batch.size for part in self.question.parts
        ]
        for index in np.flatnonzero(fair).tolist():
            outcome = tuple(found[index] for found in outcomes)
            self.fair[outcome].append((outcome, BatchVariant(batch, index)))
        return True

    def _meeting_requirements(self, size: int) -> Batch | None:
        kept: list[Batch] = []
        while (lacking := size - sum(batch.size for batch in kept)) > 0:
            drawn = self.waiting.pop() if self.waiting else next(self.draws, None)
            if drawn is None:
                break
            wanted = lacking + self.sample // 10
            if drawn.size > wanted:
                self.waiting.append(drawn.take(range(wanted, drawn.size)))
                drawn = drawn.take(range(wanted))
            self.candidates += drawn.size
            drawn = self.question.context.model.with_data(drawn)
            flaws = [
                Flaw(f"parameters.{name}", f"`{name}` has no value", _undefined(found))
                for name, found in drawn.values.items()
            ]
            flaws += [
                Flaw(
                    f"data.{name}",
                    f"a cell of `{name}` has no value",
                    np.logical_or.reduce(_undefined(found)),
                )
                for name, found in drawn.data.items()
            ]
            for rule in self.question.requirements:
                flaws.append(
                    Flaw(
                        rule.key, f"the requirement `{rule.text}` fails", drawn.evaluate(rule.condition) != 1
                    )
                )
            kept.append(drawn.take(np.flatnonzero(self._remove(flaws, np.ones(drawn.size, dtype=bool)))))
        return joined(kept) if sum(batch.size for batch in kept) else None

    def _setting_flaws(self, batch: Batch) -> Iterator[Flaw]:
        question = self.question
        settings = list(question.context.optimizer.numeric_settings if question.context.optimizer else ())
        settings += question.figure.numeric_settings if question.figure else ()
        for part in question.parts:
            settings += [
                *(part.source.optimizer.numeric_settings if part.stated_method else ()),
                *part.varying_settings,
            ]
        for setting in dict.fromkeys(one for one in settings if names(one.formula)):
            reason = f"`{setting.key.rpartition('.')[2]}` isn't {setting.rule}"
            yield Flaw(setting.key, reason, setting.unsound(batch), fatal=True)
        if question.figure:
            yield from question.figure.flaws(batch)
        for template in question.templates:
            for formula in template.formulas:
                values = batch.evaluate(formula)
                yield Flaw(template.key, "a value in `{{ }}` is undefined", _undefined(values), fatal=True)

    def _hidden_mistakes(
        self, part: Part, trials: list[MistakeTrial], usable: Mask, sampled: bool
    ) -> Iterator[Flaw]:
        if part not in self.counted:
            # A sample can fall a little short of half, where all the candidates would reach it.
            enough = 0.45 if sampled else 0.5
            self.counted[part] = [
                trial.always_counts or trial.loses[usable].mean() >= enough for trial in trials
            ]
            counting = {
                trial.mistake.code for trial, counts in zip(trials, self.counted[part], strict=True) if counts
            }
            for trial in trials:
                if trial.has_effect and trial.mistake.code not in counting:
                    self.warnings.append(
                        f"Part `{part.name}` can't catch a student who {trial.mistake.label} (`{trial.mistake.code}`): "
                        "it seldom changes the answer enough to lose marks."
                    )
        for trial, counts in zip(trials, self.counted[part], strict=True):
            if counts:
                yield part.flaw(
                    f"a student who {trial.mistake.label} (`{trial.mistake.code}`) would get full marks",
                    trial.escapes,
                )

    def _remove(self, flaws: list[Flaw], kept: Mask) -> Mask:
        for flaw in flaws:
            if removed := int((kept & flaw.variants).sum()):
                self.removed[flaw.key, flaw.reason] += removed
                kept = kept & ~flaw.variants
        return kept

    def refusal(self) -> QuestionError:
        reasons = self.removed.most_common()
        # Where some candidates met the requirements, the requirements are not what went wrong.
        reasons.sort(key=lambda item: bool(self.solved) and item[0][0].startswith("require"))
        (key, reason), _ = reasons[0]
        if self.candidates == 1:
            return QuestionError(key, reason)
        account = "; ".join(f"in {times:,}, {reason}" for (_, reason), times in reasons[:4])
        return QuestionError(key, f"there is no fair variant among {self.candidates:,} candidates: {account}")


def _undefined(values: Array) -> Mask:
    found: Mask = each(Decimal.is_finite)(values) == 0
    return found


def _check_key(variant: Variant) -> None:
    """Screening works in floats, so put one whole key through the real marker as well."""
    for name, result in variant.mark(variant.key).fields.items():
        part = variant.question.part_of[name]
        if result.status is not Status.CORRECT and part.marker.kind != "text":
            raise QuestionError(
                part.source.key,
                f"its own answer, `{variant.key[name][:80]}`, doesn't earn full marks. {result.message}".strip(),
            )


def _lopsided(question: CheckedQuestion, outcomes: list[tuple[Hashable, ...]]) -> Iterator[str]:
    for part, answers in zip(question.parts, zip(*outcomes, strict=True), strict=False):
        [(answer, times)] = Counter(answers).most_common(1)
        if answer is not None and len(answers) > 1 and times > LOPSIDED * len(answers):
            share = times / len(answers)
            yield f"Part `{part.name}` can be guessed: the answer is `{answer}` in {share:.0%} of the variants."
