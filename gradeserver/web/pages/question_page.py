"""Everything that the question page shows. The template only lays it out."""

import json
import logging
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from django.utils.functional import cached_property
from django.utils.safestring import SafeString

from gradeserver.core.views.public_urls import path_with_id
from gradeserver.web.rendering.environment import jinja_template
from grading.attempts.answering.answers import read_answers, sheet_for
from grading.attempts.answering.review import Receipt, review
from grading.attempts.progress.attempt_progress import Stage, outline
from grading.attempts.state import state_of
from grading.attempts.trying_again.fresh_numbers import refusal_of_fresh_numbers
from grading.models import AttemptItem
from questions.engine import Reading, Status, Variant
from questions.engine.plotting.layout import draw

from .answer_form import Box, Manner, boxes_for, parts_html, statement_html

MOST_EARLIER_TRIES = 10
KEPT_PLOTS = 1024
STAGES = {
    Stage.UNTOUCHED: "not answered",
    Stage.PARTLY_SAVED: "partly filled in",
    Stage.UNREADABLE: "can't be read",
    Stage.SAVED: "saved",
    Stage.SUBMITTED: "submitted",
    Stage.CHANGED: "changed since the last try",
}

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class QuestionLink:
    """A question in the navigator."""

    number: int
    url: str
    stage: Stage
    current: bool


def _stop_html(stop: QuestionLink, as_button: bool) -> str:
    """It holds no user's text. A template's loop over twenty of these would double the cost of the page."""
    current = ' aria-current="page"' if stop.current else ""
    shared = f'class="{stop.stage}" aria-label="Question {stop.number}, {STAGES[stop.stage]}"{current}'
    if as_button:
        return f'<li><button form="answers" name="form-go" value="{stop.url}" {shared}>{stop.number}</button></li>'
    return f'<li><a href="{stop.url}" {shared}>{stop.number}</a></li>'


class QuestionPage:
    def __init__(self, item: AttemptItem, typed: Mapping[str, str] | None = None) -> None:
        """`typed` is text that was just posted, to show in place of what is stored."""
        self.item, self.attempt, self.assignment = item, item.attempt, item.attempt.assignment
        self.state = state = state_of(item.attempt)
        self.sheet = sheet_for(item)
        self.review = review(state, item)
        self.last = self.review.last
        self.tries_left = state.tries_left(item)
        self.answerable = state.takes_work and self.tries_left != 0
        # Without scripts, only sending the form saves it, and against the clock nobody should have to remember.
        self.saves_on_leaving = self.answerable and self.assignment.is_timed
        self.form_key = secrets.token_hex(12)
        self.url = path_with_id("question", item.pk)
        self.assignment_url = path_with_id("assignment", self.assignment.pk)

        self.answers = {**self.review.answers, **(typed or {})}
        self.boxes = boxes_for(self.sheet, self.answers, self._readings(), self.last)
        self.statement = statement_html(self.sheet)
        points = None if self.assignment.is_practice else item.item.points
        manner = Manner(
            points, not self.answerable, state.shows_hints, self.assignment.negative_marking, tuple(item.kept)
        )
        self.parts = parts_html(self.sheet, self.boxes, manner)

    @property
    def shown(self) -> str:
        """The stored text of each box. It comes back with the form, and tells which boxes this page changed."""
        names = self.item.posed.question.shares
        return json.dumps({name: self.review.answers.get(name, "") for name in names}, ensure_ascii=False)

    def _readings(self) -> dict[str, Reading]:
        return read_answers(self.item, self.answers)[1] if any(self.answers.values()) else {}

    @cached_property
    def unreadable(self) -> list[Box]:
        return [box for boxes in self.boxes for box in boxes if box.reading and box.reading.problem]

    @property
    def is_unsubmitted(self) -> bool:
        """Whether the boxes hold anything that no try does."""
        return any(box.text != box.marked_text for boxes in self.boxes for box in boxes)

    @property
    def is_pending(self) -> bool:
        return self.state.shows_feedback and self.last is not None and self.last.verdict is None

    @property
    def awaits_staff(self) -> bool:
        return any(
            box.result and box.result.status == Status.AWAITING_STAFF for boxes in self.boxes for box in boxes
        )

    @cached_property
    def stops(self) -> list[QuestionLink]:
        if self.assignment.is_practice:
            return []
        return [
            QuestionLink(number, path_with_id("question", pk), stage, pk == self.item.pk)
            for number, (pk, stage) in enumerate(outline(self.attempt), start=1)
        ]

    @property
    def navigator(self) -> SafeString:
        return SafeString("".join(_stop_html(stop, self.saves_on_leaving) for stop in self.stops))

    @property
    def has_single_choice(self) -> bool:
        return any(box.field.kind == "choice" for boxes in self.boxes for box in boxes)

    @cached_property
    def number(self) -> int:
        return next((stop.number for stop in self.stops if stop.current), self.item.number)

    @property
    def offers_fresh_numbers(self) -> bool:
        has_full_marks = self.last and self.last.verdict and self.last.verdict.score == 1
        return not (has_full_marks or self.item.replaced or refusal_of_fresh_numbers(self.state, self.item))

    @property
    def is_owed_fresh_numbers(self) -> bool:
        return self.state.takes_work and self.state.is_owed_fresh_numbers(self.item)

    @property
    def goes_left(self) -> int:
        return self.state.goes_left(self.item)

    @cached_property
    def other_goes(self) -> list[AttemptItem]:
        """Oldest first. A retaken exam's are hidden while it runs, as its solutions are."""
        item = self.item
        if self.assignment.is_practice or not (item.round or item.replaced):
            return []
        if self.assignment.is_exam and self.state.is_open and not item.replaced:
            return []
        return list(self.attempt.items.filter(item=item.item_id).exclude(pk=item.pk).order_by("round"))

    @cached_property
    def next_stop(self) -> QuestionLink | None:
        return self.stops[self.number] if self.number < len(self.stops) else None

    @cached_property
    def earlier_tries(self) -> list[tuple[Receipt, list[Box]]]:
        """Newest first. The last try is among them once the boxes hold something else."""
        receipts = self.review.receipts if self.is_unsubmitted else self.review.receipts[:-1]
        return [
            (receipt, [box for boxes in boxes_for(self.sheet, receipt.answers, {}, receipt) for box in boxes])
            for receipt in receipts[::-1][:MOST_EARLIER_TRIES]
        ]

    @cached_property
    def rescored(self) -> list[Receipt]:
        return [
            each for each in self.review.receipts if each.verdict and each.verdict.earlier_score is not None
        ]

    @cached_property
    def plot(self) -> SafeString | None:
        if not (self.last and self.last.verdict):
            return None
        # Words and formulas are no steps. Leaving them out lets classmates share a picture, and keeps the key short.
        steps = tuple(
            (box.field.name, " ".join(box.marked_text.split()))
            for boxes in self.boxes
            for box in boxes
            if box.field.kind == "number"
        )
        reveal = self.review.solution.is_whole
        html = _plot_html(self.item.posed, steps, reveal)
        # Only the true path must agree with the stored key, and checking that means working the key out.
        return _plot_html(self.item.solved, steps, reveal) if html and reveal else html


@lru_cache(KEPT_PLOTS)
def _plot_html(variant: Variant, steps: tuple[tuple[str, str], ...], reveal: bool) -> SafeString | None:
    try:
        plot = variant.plot(dict(steps), reveal)
        return jinja_template("web/plot.html", drawing=draw(plot)) if plot else None
    except Exception:  # a missing picture must not keep a student from their next try
        logger.exception("The plot failed for %r", variant)
        return None
