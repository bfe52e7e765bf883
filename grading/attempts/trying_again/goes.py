"""Another go at a question: a new attempt item, whose numbers no solution that the student has seen can answer.

Fresh numbers deal one go, and retaking an exam deals one for each question. The fields that new numbers can't
protect are listed in the go's `kept`, and `grading.scoring.marking.kept_marks` gives them their earlier marks.
"""

from collections.abc import Collection, Sequence
from itertools import islice

from grading.attempts.choosing_variants import in_dealing_order
from grading.attempts.secrecy.shared_keys import always_kept, shared_fields
from grading.attempts.state import AttemptState
from grading.models import AttemptItem, Opened
from questions.engine.answers.results import Status
from questions.versions.variants import pools

MOST_COMPARED = 25


def next_go(state: AttemptState, item: AttemptItem, seen: set[int]) -> tuple[AttemptItem, bool]:
    """An unsaved go to follow `item`, and whether its numbers are unseen. It adds them to the `seen` fingerprints."""
    earlier = [*item.attempt.items.filter(item=item.item_id, replaced=True), item]
    for go in earlier:
        go.attempt, go.item = item.attempt, item.item
    entries = list(in_dealing_order(item.attempt, item.item, item.round + 1))
    unseen = [entry for entry in entries if entry.fingerprint not in seen]
    always, secret = always_kept(item.item), _still_secret(state, earlier)
    options = []
    for entry in islice(unseen or entries, MOST_COMPARED):
        copied = _earned_by_old_keys(earlier, entry.variant_id) - always
        options.append((entry, copied))
        if not copied:
            break
    entry, copied = min(options, key=lambda option: len(option[1]))
    seen.add(entry.fingerprint)
    go = AttemptItem(
        attempt=item.attempt,
        item=item.item,
        variant_id=entry.variant_id,
        round=item.round + 1,
        number=item.number,
        sitting=item.sitting,
        kept=sorted((always | copied).difference(secret)),
    )
    return go, bool(unseen)


def replace_go(state: AttemptState, item: AttemptItem, go: AttemptItem) -> None:
    """The attempt is locked. What was open of the old solution stays open."""
    item.replaced, item.opened = True, state.ever_opened(item)
    item.save(update_fields=["replaced", "opened"])
    go.save()


def _earned_by_old_keys(earlier: Sequence[AttemptItem], variant_id: int) -> set[str]:
    """It marks the old keys, as comparing them would miss a tolerance, a range of answers and follow-through."""
    variant = pools.solved(earlier[0].item.version_id, variant_id)
    return {
        name
        for go in earlier
        for name, result in variant.results(go.solved.key).items()
        if result.credit or result.status == Status.AWAITING_STAFF
    }


def _still_secret(state: AttemptState, earlier: Sequence[AttemptItem]) -> Collection[str]:
    """The fields that a retaken exam may ask again. In a homework there are none, or goes would buy more guesses."""
    opened = max(state.ever_opened(go) for go in earlier)
    if not state.attempt.assignment.is_exam or opened == Opened.ALL:
        return set()
    return shared_fields(earlier[0]) if opened else earlier[0].solved.question.shares
