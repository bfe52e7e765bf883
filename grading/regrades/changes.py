"""The new grades that a regrade gives some attempts: found by marking, or kept from its preview."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, QuerySet

from grading.models import Grade, Regrade, RegradeDraft
from grading.models.fields import read_fraction
from grading.scoring.marking.grades import grade_from, mark
from grading.scoring.marking.kept_marks import with_kept_marks
from questions import engine

# Read as plain rows: building three records for each would cost as much as marking it.
HISTORY_COLUMNS = (
    "pk",
    "submission",
    "submission__answers",
    "submission__last_readable",
    "submission__item__attempt",
    "submission__item__item",
    "submission__item__variant",
    "submission__item__kept",
    *("kind", "regrade", "version", "engine_version", "score", "wrong_choices", "fields", "staff_fields"),
)


@dataclass(frozen=True, slots=True)
class Change:
    attempt_id: int
    item_id: int
    grade: Grade  # unsaved
    is_lower: bool


def grade_counts(regrade: Regrade, attempt_ids: Collection[int]) -> Counter[int]:
    """By attempt. Grades are only ever added, so while a count stands, so do the changes found with it."""
    counts = _grades(regrade, attempt_ids).values_list("submission__item__attempt").annotate(Count("pk"))
    return Counter(dict(counts))


def find_changes(regrade: Regrade, attempt_ids: Collection[int]) -> list[Change]:
    histories = defaultdict(list)
    for row in sorted(_grades(regrade, attempt_ids).values_list(*HISTORY_COLUMNS, named=True)):
        histories[row.submission].append(row)
    grades = [new for history in histories.values() if (new := _new_grade(regrade, history))]
    if any(history[-1].submission__item__kept for history in histories.values()):
        grades = [new for new in with_kept_marks(grades) if new.submission_id in histories]
    changes = []
    for new in grades:
        old = histories[new.submission_id][-1]
        if (new.fields, new.score, new.wrong_choices) != (old.fields, old.score, old.wrong_choices):
            new.kind, new.regrade_id = Grade.Kind.UNDO if regrade.undoing else Grade.Kind.REGRADE, regrade.pk
            is_lower = (new.score, old.wrong_choices) < (old.score, new.wrong_choices)
            changes.append(Change(old.submission__item__attempt, old.submission__item__item, new, is_lower))
    return changes


def _new_grade(regrade: Regrade, history: Sequence[Any]) -> Grade | None:
    old, version_id = history[-1], regrade.version_id
    if regrade.undoing:
        if old.regrade == regrade.pk and old.kind == Grade.Kind.REGRADE:
            before = history[-2]
            new = grade_from(
                old.submission, before.version, Grade.restore(before.fields), before.staff_fields
            )
            new.engine_version = before.engine_version
            return new
        version_id = regrade.pinned[str(old.submission__item__item)]
        if old.version != regrade.version_id or old.version == version_id:  # it was graded before applying
            return None
    by_staff = Grade.restore({name: old.fields[name] for name in old.staff_fields})
    answers, unreadable = old.submission__answers, old.submission__last_readable
    variant_id, kept = old.submission__item__variant, old.submission__item__kept
    return mark(old.submission, answers, version_id, variant_id, unreadable, kept, by_staff)


def drafts_of(regrade: Regrade, counts: Mapping[int, int], changes: Sequence[Change]) -> list[RegradeDraft]:
    """What the preview found, to be kept so that applying needn't mark it all again."""
    drafts = {
        attempt_id: RegradeDraft(
            regrade=regrade,
            attempt_id=attempt_id,
            grades=count,
            engine_version=engine.ENGINE_VERSION,
            changes=[],
        )
        for attempt_id, count in counts.items()
    }
    for change in changes:
        if draft := drafts.get(change.attempt_id):
            new = change.grade
            verdict = [str(new.score), str(new.wrong_choices), new.fields, new.staff_fields]
            draft.changes.append([change.item_id, change.is_lower, new.submission_id, *verdict])
    return list(drafts.values())


def due_changes(regrade: Regrade, counts: Mapping[int, int]) -> list[Change]:
    """The preview's changes where they still stand, and fresh ones for attempts graded since."""
    drafts = regrade.drafts.filter(attempt__in=counts, engine_version=engine.ENGINE_VERSION)
    standing = [draft for draft in drafts if draft.grades == counts[draft.attempt_id]]
    kept = [
        Change(
            draft.attempt_id,
            item_id,
            Grade(
                submission_id=submission_id,
                kind=Grade.Kind.REGRADE,
                regrade_id=regrade.pk,
                version_id=regrade.version_id,
                engine_version=draft.engine_version,
                score=read_fraction(score),
                wrong_choices=read_fraction(wrong_choices),
                fields=fields,
                staff_fields=staff_fields,
            ),
            is_lower,
        )
        for draft in standing
        for item_id, is_lower, submission_id, score, wrong_choices, fields, staff_fields in draft.changes
    ]
    rest = counts.keys() - {draft.attempt_id for draft in standing}
    return kept + (find_changes(regrade, rest) if rest else [])


def _grades(regrade: Regrade, attempt_ids: Collection[int]) -> QuerySet[Grade]:
    return Grade.objects.filter(
        submission__item__attempt__in=attempt_ids, submission__item__item__in=regrade.pinned
    )
