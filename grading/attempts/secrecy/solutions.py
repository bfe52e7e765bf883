"""What a member may see of one question's solution, part by part. Pages, the API, plots and practice all ask here."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from django.db.models.functions import Greatest

from grading.attempts.state import AttemptState
from grading.models import AttemptItem, Grade, Opened
from questions.engine.answers.results import Result
from questions.engine.sheets.sheet import PartSheet, PartSolution
from questions.versions.variants import pools

from .shared_keys import CHOICES, also_marked, shared_fields


@dataclass(frozen=True, slots=True)
class ShownSolution:
    item: AttemptItem
    is_open: bool = False  # if not, nothing is shown
    held: frozenset[str] = frozenset()  # parts that wait although it is open, since others have the same key
    opened: Opened = Opened.NOTHING  # by its assignment's rules, and not by earning full marks

    @property
    def is_whole(self) -> bool:
        """Whether the true path may be plotted. One picture can answer any part."""
        return self.is_open and not self.held

    @property
    def has_any_part(self) -> bool:
        return self.is_whole or (self.is_open and len(self.held) < len(self.item.posed.sheet.parts))

    @property
    def key(self) -> dict[str, str]:
        self.record_read()
        return {name: text for name, text in self.item.solved.key.items() if self._shows(name)}

    @property
    def working(self) -> tuple[PartSolution, ...]:
        self.record_read()
        return tuple(self._working()) if self.is_open else ()

    def record_read(self) -> None:
        """It records the opening too, which a change by staff at this very moment could otherwise miss."""
        if self.opened > self.item.solution_read:
            unread = AttemptItem.objects.filter(pk=self.item.pk, solution_read__lt=self.opened)
            unread.update(solution_read=self.opened, opened=Greatest("opened", int(self.opened)))
            self.item.solution_read, self.item.opened = self.opened, max(self.item.opened, self.opened)

    def screened(self, results: Mapping[str, Result]) -> dict[str, Result]:
        """The verdicts, less each message that would give away a key which isn't shown."""
        return {
            name: each if self._shows(name) else replace(each, reveal="") for name, each in results.items()
        }

    def _shows(self, field: str) -> bool:
        if not self.is_open or not self.held:
            return self.is_open
        part = self.item.posed.question.part_of.get(field)
        return part is not None and part.name not in self.held

    def _working(self) -> Iterator[PartSolution]:
        # One part's working quotes another's formula or number ("As before, …"), but not its choice.
        parts = self.item.posed.sheet.parts
        quotes_held = any(part.name in self.held and not _is_choice(part) for part in parts)
        for part, worked in zip(parts, self.item.solved.solution(), strict=True):
            if part.name not in self.held:
                yield self._answers_only(part) if quotes_held and not _is_choice(part) else worked

    def _answers_only(self, part: PartSheet) -> PartSolution:
        key = self.item.solved.key
        readings = self.item.solved.read({field.name: key[field.name] for field in part.fields})
        lines = [
            f"{field.label}: ${latex}$" if (latex := readings[field.name].latex) else key[field.name]
            for field in part.fields
        ]
        return PartSolution(part.name, (*lines, "The working would give away a part that is held back."))


def shown_solution(state: AttemptState, item: AttemptItem, grades: Sequence[Grade]) -> ShownSolution:
    """`grades` are those of the member's tries. What they got right is no secret from them."""
    attempt, others = state.attempt, state.others
    if attempt.assignment.is_practice:
        # It never asks what is on the exam, or the difference would tell students.
        held = _not_yet_right(item, also_marked(item), grades)
        return ShownSolution(item, True, held if held and others.has_exam_ahead(attempt) else frozenset())

    opened = state.solution_opened(item, full_marks=any(grade.score == 1 for grade in grades))
    if opened == Opened.NOTHING or others.is_in_exam(attempt):
        return ShownSolution(item)
    held = _not_yet_right(item, shared_fields(item), grades)
    if held and opened == Opened.ALL and not (attempt.member.is_student and others.counts_elsewhere(item)):
        held = frozenset()
    shown = ShownSolution(item, True, held, state.solution_opened(item))
    if grades:  # a try's verdicts and its plot may give the key away, without the solution being asked for
        shown.record_read()
    return shown


def shown_results(state: AttemptState, item: AttemptItem, grade: Grade) -> dict[str, Result] | None:
    """One grade's verdicts as far as the member may see them: None while they are hidden."""
    if not state.shows_feedback:
        return None
    results = grade.results
    if any(result.reveal for result in results.values()):
        return shown_solution(state, item, [grade]).screened(results)
    return results


def _not_yet_right(item: AttemptItem, fields: Collection[str], grades: Sequence[Grade]) -> frozenset[str]:
    """The parts that have one of these fields which no try got right."""
    if not fields:
        return frozenset()
    right = {name for grade in grades for name, result in grade.results.items() if result.credit == 1}
    part_of = pools.question_of(item.item.version_id).part_of
    return frozenset(part.name for name, part in part_of.items() if name in fields and name not in right)


def _is_choice(part: PartSheet) -> bool:
    return part.fields[0].kind in CHOICES
