"""Each student's own questions and numbers, to print, with their key."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from gradeserver.core.errors import RefusedError
from grading.attempts.answering.answers import as_shown, sheet_for
from grading.attempts.choosing_variants import in_page_order
from grading.attempts.lifecycle import attempt_with_variants
from grading.models import Assignment, AssignmentItem, AttemptItem, Membership
from grading.scoring.loading import items_in
from grading.scoring.totals import chosen_items
from questions.engine.sheets.sheet import Sheet
from questions.versions.variants.answer_key import KeyLine, key_lines


@dataclass(frozen=True, slots=True)
class PaperQuestion:
    dealt: AttemptItem

    @property
    def points(self) -> Decimal:
        return self.dealt.item.points

    @property
    def sheet(self) -> Sheet:
        return sheet_for(self.dealt)

    @property
    def key(self) -> list[KeyLine]:
        return key_lines(self.dealt.solved, self.sheet, as_shown(self.dealt, self.dealt.solved.key))


@dataclass(frozen=True, slots=True)
class Paper:
    member: Membership
    questions: list[PaperQuestion]


def papers_for(assignment: Assignment, members: Sequence[Membership]) -> list[Paper]:
    """The papers of a page of members: what each will also see online. Those without numbers are dealt them."""
    if assignment.is_practice:
        raise RefusedError("practice", "Practice deals fresh numbers each time, so it has no papers.")
    items = items_in(assignment.pk)
    held = _held(assignment, members)
    if lacking := [member for member in members if len(held[member.pk]) < len(chosen_items(items))]:
        for member in lacking:
            attempt_with_variants(assignment, member)
        held = _held(assignment, members)
    return [Paper(member, _in_order(held[member.pk])) for member in members]


def _held(assignment: Assignment, members: Sequence[Membership]) -> dict[int, list[AttemptItem]]:
    held = defaultdict(list)
    dealt = AttemptItem.objects.filter(
        attempt__assignment=assignment, attempt__member__in=members, replaced=False
    )
    for each in dealt.select_related("attempt", "item"):
        each.attempt.assignment = assignment
        held[each.attempt.member_id].append(each)
    return held


def _in_order(dealt: list[AttemptItem]) -> list[PaperQuestion]:
    """A dropped question leaves a gap, so that a key printed later still fits the paper."""
    return [
        PaperQuestion(each)
        for each in in_page_order(dealt)
        if each.item.repair != AssignmentItem.Repair.DROPPED
    ]
