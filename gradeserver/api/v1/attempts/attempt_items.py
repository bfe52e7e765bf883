"""One dealt question as its student sees it, whoever asks: their text, the solution and the plot."""

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from gradeserver.core.errors import RefusedError
from gradeserver.operations.serving.arrivals import arrival_of
from grading.attempts.answering.answers import as_shown, read_answers
from grading.attempts.answering.drafts import save_draft
from grading.attempts.answering.review import Review, review
from grading.attempts.state import AttemptState, state_of
from grading.attempts.trying_again.fresh_numbers import deal_fresh_numbers
from grading.attempts.trying_again.practice import require_offered
from grading.models import AttemptItem
from questions.engine.answers.results import Reading
from questions.engine.plotting.plot import Plot
from questions.engine.sheets.sheet import PartSolution

from .attempt_pages import WorkedItem, worked_items
from .attempts import Working
from .sheets import DealtItem, dealt_item, key_as_latex
from .submissions import AnswersSerializer, answers_in
from .verdicts import WITH_ITEM


class ItemInProgress(WorkedItem):
    """An attempt's item. `shows_solution` says whether its `solution/` has anything to give."""

    shows_solution: bool


class AnswerReadings(TypedDict):
    """How each field was read: as `latex`, or else the `problem`. It never depends on the key."""

    readings: dict[str, Reading]


class Solution(TypedDict):
    """An unrounded right answer for each field, and the working. The parts named in `held` are left out for now.

    `key_latex` has the same answers typeset, for the fields that take a number or a formula.
    """

    key: dict[str, str]
    key_latex: dict[str, str]
    parts: tuple[PartSolution, ...]
    held: list[str]


class Plotted(TypedDict):
    """Null until there is a verdict to see. The true path waits for the whole solution."""

    plot: Plot | None


class Reviewing(Working):
    def reviewed(self) -> tuple[AttemptItem, AttemptState, Review]:
        begun = self.caller.work_to_read(AttemptItem).exclude(attempt__started_at=None)
        item = self.find(begun.select_related(*WITH_ITEM, "draft"))
        require_offered(item)
        state = state_of(item.attempt)
        return item, state, review(state, item)


class OneAttemptItem(Reviewing):
    @extend_schema(responses=ItemInProgress)
    def get(self, request: Request, id: int) -> Response:
        """A dealt question, with what has been typed so far."""
        item, state, seen = self.reviewed()
        [worked] = worked_items(request, state, [item])
        return Response(ItemInProgress(**worked, shows_solution=seen.solution.has_any_part))


class ReadAnswers(Working):
    @extend_schema(request=AnswersSerializer, responses=AnswerReadings)
    def post(self, request: Request, id: int) -> Response:
        """Learn how some text would be read. Nothing is stored or audited, so it can follow each keystroke."""
        item = self.item_to_answer()
        if item.attempt.started_at is None:
            raise Http404
        require_offered(item)
        return Response(AnswerReadings(readings=read_answers(item, answers_in(request))[1]))


class SaveDraft(Working):
    @extend_schema(request=AnswersSerializer, responses=AnswerReadings)
    def post(self, request: Request, id: int) -> Response:
        """Save a draft of some fields, and learn how they were read. It costs no try; an exam hands it in."""
        item = self.item_to_answer()
        audit = self.caller.audit_of("Saved a draft in", item.attempt.assignment, item.attempt.member)
        saved = save_draft(item, answers_in(request), audit, arrival_of(request))
        return Response(AnswerReadings(readings=saved.readings))


class FreshNumbers(Working):
    post_has_body = False

    @extend_schema(responses={200: DealtItem, 201: DealtItem})
    def post(self, request: Request, id: int) -> Response:
        """Have another go at a question whose tries are used up. A repeat replies 200 with the latest go."""
        item = self.item_to_answer()
        audit = self.caller.audit_of("Took fresh numbers in", item.attempt.assignment, item.attempt.member)
        go, is_new = deal_fresh_numbers(item, audit)
        return Response(dealt_item(state_of(go.attempt), go), 201 if is_new else 200)


class ItemSolution(Reviewing):
    @extend_schema(responses=Solution)
    def get(self, request: Request, id: int) -> Response:
        """The worked solution, once the student may see it."""
        item, _, seen = self.reviewed()
        if not seen.solution.has_any_part:
            raise RefusedError("not_released", "The solution isn't open yet.")
        shown = seen.solution
        return Response(
            Solution(
                key=as_shown(item, shown.key),
                key_latex=key_as_latex(item.solved, shown.key),
                parts=shown.working,
                held=sorted(shown.held),
            )
        )


class ItemPlot(Reviewing):
    @extend_schema(responses=Plotted)
    def get(self, request: Request, id: int) -> Response:
        """The last submission's path on the loss, as data to draw."""
        item, _, seen = self.reviewed()
        marked = seen.last.submission.answers if seen.last and seen.last.verdict else None
        return Response(
            Plotted(plot=item.solved.plot(marked, reveal=seen.solution.is_whole) if marked else None)
        )
