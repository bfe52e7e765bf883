"""A student practises their own recent slips, on numbers where each would show, until they avoid it twice running.

It earns no marks, so an answer is checked at once. It asks one part, and never one whose key counts for marks.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.functional import cached_property

from gradeserver.core.errors import RefusedError
from grading.attempts import queries
from grading.attempts.answering.answers import filled, read_answers
from grading.attempts.answering.review import review
from grading.attempts.secrecy.exams import require_no_exam
from grading.attempts.secrecy.shared_keys import CHOICES, also_marked, shared_fields
from grading.attempts.secrecy.solutions import ShownSolution
from grading.attempts.state import ARCHIVED, AttemptState, state_of, states_of
from grading.models import Attempt, AttemptItem, Grade, Membership, SlipRound, Submission
from grading.scoring.locks import lock_attempts
from questions import engine
from questions.engine.answers.results import Status
from questions.versions.variants import pools

from .practice import MOST_ROUNDS, offered

TO_MEND = 2  # times running
RECENT_TRIES = 200  # of those that lost marks
MOST_SLIPS = 12
MOST_VARIANTS_TRIED = 40
CANNOT_PRACTISE = "New numbers can't test this slip just now."


@dataclass(frozen=True)
class Slip:
    code: str
    item: AttemptItem  # where they last made it
    field: str
    state: AttemptState
    avoided: int  # times running, since then

    @property
    def label(self) -> str:
        return engine.mistake_label(self.code)

    @property
    def is_mended(self) -> bool:
        return self.avoided >= TO_MEND

    @cached_property
    def part(self) -> str:
        """The one to ask, if any: where they made the slip, unless new numbers test it better elsewhere."""
        part_of, shared = self.item.solved.question.part_of, shared_fields(self.item)
        open_parts = _open_parts(self.state, self.item)
        showing = {self.field, *self.item.solved.fields_showing(self.code)}
        fields = [name for name, part in part_of.items() if name in showing and part.name in open_parts]
        fields.sort(key=lambda name: (name in shared, name != self.field))
        return part_of[fields[0]].name if fields else ""


def recent_slips(member: Membership) -> list[Slip]:
    """Newest first, from the verdicts that the member may see."""
    require_no_exam(member.user_id)
    attempts = (
        Attempt.objects.owned_by(member.user)
        .filter(member=member)
        .select_related("assignment__course", "member")
    )
    shown = {each.attempt.pk: each for each in states_of(list(attempts)) if each.shows_feedback}
    grades = Grade.objects.counting().filter(submission__item__attempt__in=shown).exclude(score=1)
    latest: dict[str, tuple[Submission, str]] = {}
    for grade in grades.select_related("submission__item__item").order_by("-submission")[:RECENT_TRIES]:
        for field, result in grade.results.items():
            for code in result.mistakes:
                latest.setdefault(code, (grade.submission, field))
    rounds = SlipRound.objects.filter(item__attempt__member=member, code__in=latest).exclude(answered_at=None)
    outcomes = list(rounds.order_by("-pk").values_list("code", "answered_at", "avoided"))
    slips = []
    for code, (submission, field) in islice(latest.items(), MOST_SLIPS):
        item, made_at = submission.item, submission.arrived_at
        state = shown[item.attempt_id]
        item.attempt = state.attempt
        since = [avoided for its_code, at, avoided in outcomes if its_code == code and at and at >= made_at]
        slips.append(Slip(code, item, field, state, len(list(takewhile(bool, since)))))
    return slips


@transaction.atomic
def next_round(member: Membership, code: str) -> SlipRound:
    """New numbers on which the slip would show, or those that the member has yet to answer."""
    slip = next((each for each in recent_slips(member) if each.code == code), None)
    if slip is None:
        raise RefusedError("no_slip", "This isn't one of your recent slips.")
    _require_current(member)
    lock_attempts([slip.item.attempt_id])
    rounds = SlipRound.objects.filter(item__attempt__member=member)
    if waiting := rounds.filter(item=slip.item, code=code, part=slip.part, answered_at=None).first():
        return waiting
    had = list(rounds.values_list("variant", flat=True))
    if len(had) >= MOST_ROUNDS:
        raise RefusedError("too_many", f"Practice stops after {MOST_ROUNDS:,} questions.")
    for variant_id in _variants(slip.item, had)[:MOST_VARIANTS_TRIED]:
        variant = pools.solved(slip.item.item.version_id, variant_id)
        if any(variant.question.part_of[name].name == slip.part for name in variant.fields_showing(code)):
            return SlipRound.objects.create(item=slip.item, code=code, part=slip.part, variant_id=variant_id)
    raise RefusedError("held_back", CANNOT_PRACTISE)


def _require_current(member: Membership) -> None:
    if member.is_student and member.course.archived:
        raise RefusedError("archived", ARCHIVED)


def _variants(item: AttemptItem, had: Sequence[int]) -> list[int]:
    """Those set aside for practice, the least used first. Without any, only the member's own are no secret."""
    pool = pools.pool_of(item.item.version_id)
    if pool.practice is pool.marked:
        return [item.variant_id]
    seen, times = queries.seen_fingerprints(item.attempt.member.user_id), Counter(had)
    entries = sorted(pool.practice, key=lambda each: (times[each.variant_id], each.fingerprint in seen))
    return [each.variant_id for each in entries]


def _open_parts(state: AttemptState, item: AttemptItem) -> list[str]:
    """The parts that may be asked: their keys count for nobody, or are shared and known to the member already."""
    if not (state.shows_feedback and offered(item.attempt, [item.item])):
        return []
    seen, question = review(state, item), item.solved.question
    verdicts = [receipt.verdict.results for receipt in seen.receipts if receipt.verdict]
    right = {name for results in verdicts for name, each in results.items() if each.status == Status.CORRECT}
    secret = set(also_marked(item)) - ({*seen.solution.key, *right} & set(shared_fields(item)))
    closed = {
        part.name
        for name, part in question.part_of.items()
        if name in secret or question.kinds[name] in (*CHOICES, "text")
    }
    return [part.name for part in question.parts if part.name not in closed]


def solution_of(round: SlipRound) -> ShownSolution:
    """Once it is answered, as much as is open of the question that it came from. It refuses a closed round."""
    item, state = round.item, state_of(round.item.attempt)
    require_no_exam(item.attempt.member.user_id)
    if round.part not in _open_parts(state, item):
        raise RefusedError("held_back", CANNOT_PRACTISE)
    original = review(state, item).solution
    return replace(original, item=round.question, is_open=original.is_open and round.answered_at is not None)


def check_round(round: SlipRound, answers: Mapping[str, str]) -> None:
    """Only the first readable answer counts. Any other raises `ValidationError`, or changes nothing."""
    _require_current(round.item.attempt.member)
    solution_of(round)
    variant = round.question.solved
    names = [name for name, part in variant.question.part_of.items() if part.name == round.part]
    stored, readings = read_answers(round.question, {name: answers.get(name, "") for name in names})
    if any(reading.problem for reading in readings.values()):
        raise ValidationError("Some of this can't be read.")
    if len(filled(stored)) < len(names):
        raise ValidationError("Fill in every box first.")
    results = {name: result for name, result in variant.results(stored).items() if name in names}
    is_right = all(results[name].credit == 1 for name in variant.fields_showing(round.code) if name in names)
    SlipRound.objects.filter(pk=round.pk, answered_at=None).update(
        answers=stored,
        fields=Grade.store(results),
        avoided=is_right and not any(round.code in result.mistakes for result in results.values()),
        answered_at=timezone.now(),
    )
