"""An assignment's own page, and starting, handing in and practising."""

from functools import wraps

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from gradeserver.core.errors import RefusedError
from gradeserver.web.pages.hand_in_page import fingerprint, rows_for
from gradeserver.web.pages.timer import attempt_context, seconds_left
from grading.assignments.previews import discard_preview
from grading.attempts import lifecycle
from grading.attempts.answering.review import to_be_marked
from grading.attempts.progress.attempt_progress import attempt_progress, submission_states
from grading.attempts.secrecy.exams import require_no_exam
from grading.attempts.state import AttemptState, state_of
from grading.attempts.trying_again import retakes
from grading.attempts.trying_again.practice import practise_again
from grading.models import Submission
from grading.scoring.loading import items_in
from grading.scoring.stored_totals import catch_up_loaded
from grading.scoring.totals import chosen_items, max_points

from .lookups import SignedInRequest, View, find_state, student_page

CHANGED_SINCE_REVIEW = (
    "Nothing was handed in: your answers changed after that page was opened. Check them again."
)


def _action(view: View) -> View:
    """Signing in again returns to an action's address with a GET, which leads on to the assignment."""

    @student_page
    @wraps(view)
    def posted(request: SignedInRequest, pk: int) -> HttpResponseBase:
        return view(request, pk) if request.method == "POST" else redirect("assignment", pk)

    return posted


@require_safe
@student_page
def assignment(request: SignedInRequest, pk: int) -> HttpResponse:
    state = find_state(request.user, pk)
    if state.attempt.assignment.is_practice:
        require_no_exam(request.user.pk)
    if state.attempt.started_at is None:
        return _cover(request, state)
    progress = attempt_progress(state)
    pending = progress.pending or _awaits_hand_in(state)
    template = "web/practice.html" if state.attempt.assignment.is_practice else "web/attempt.html"
    context = {**attempt_context(state), "progress": progress, "pending": pending}
    return render(request, template, context)


@_action
def start(request: SignedInRequest, pk: int) -> HttpResponse:
    state = find_state(request.user, pk)
    try:
        items = lifecycle.start_or_resume(state, request.POST.get("access_code", ""))
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("assignment", pk)
    except RefusedError as refusal:
        messages.error(request, str(refusal))
        return redirect("assignment", pk)
    return redirect("question", items[0].pk) if items else redirect("assignment", pk)


@require_http_methods(["GET", "HEAD", "POST"])
@student_page
def hand_in(request: SignedInRequest, pk: int) -> HttpResponse:
    state = _started(request, pk)
    if state.is_open and state.attempt.assignment.is_timed:
        submissions = to_be_marked(state.attempt)
        current = fingerprint(submissions)
        if request.method != "POST":
            progress = attempt_progress(state)
            context = {"progress": progress, "rows": rows_for(progress, submissions), "fingerprint": current}
            return render(request, "web/hand_in.html", {**attempt_context(state), **context})
        if request.POST.get("form-reviewed", current) != current:
            messages.warning(request, CHANGED_SINCE_REVIEW)
            return redirect("hand_in", pk)
    if request.method == "POST":
        lifecycle.hand_in(state.attempt)
    return redirect("assignment", pk)


@_action
def retake(request: SignedInRequest, pk: int) -> HttpResponse:
    attempt = _started(request, pk).attempt
    try:
        retakes.retake(attempt, request.POST.get("access_code", ""))
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("assignment", pk)
    items = lifecycle.items_of(state_of(attempt))
    return redirect("question", items[0].pk) if items else redirect("assignment", pk)


@_action
def practise(request: SignedInRequest, pk: int) -> HttpResponse:
    state = _started(request, pk)
    item = None
    if wanted := request.POST.get("item"):
        item = next((each for each in items_in(pk) if str(each.pk) == wanted), None)
        if item is None:
            raise Http404
    return redirect("question", practise_again(state, item).pk)


@_action
def restart(request: SignedInRequest, pk: int) -> HttpResponse:
    attempt = find_state(request.user, pk).attempt
    discard_preview(attempt.assignment, attempt.member)
    return redirect("assignment", pk)


@require_safe
@student_page
def status(request: SignedInRequest, pk: int) -> HttpResponse:
    """For the page's timer, and for its wait on marks."""
    state = _started(request, pk)
    return JsonResponse({"secondsLeft": seconds_left(state), "pending": _is_pending(state)})


def _started(request: SignedInRequest, pk: int) -> AttemptState:
    state = find_state(request.user, pk)
    if state.attempt.started_at is None:
        raise RefusedError("not_open", "This hasn't been started.")
    return state


def _cover(request: SignedInRequest, state: AttemptState) -> HttpResponse:
    """All that is shown before the start: the terms, and nothing of the questions."""
    attempt = state.attempt
    catch_up_loaded(attempt)
    items = chosen_items(items_in(attempt.assignment_id))
    context = {
        **attempt_context(state),
        "question_count": len(items),
        "max_points": max_points(attempt.assignment, items),
        # Work on paper is marked by an override, with no start.
        "points": attempt.points if state.shows_feedback else None,
    }
    return render(request, "web/cover.html", context)


def _awaits_hand_in(state: AttemptState) -> bool:
    """Time has run out, but the sweep is yet to come."""
    return state.attempt.ends_at is not None and not state.is_open


def _is_pending(state: AttemptState) -> bool:
    """Whether the page is about to change."""
    if _awaits_hand_in(state):
        return True
    return state.shows_feedback and Submission.State.PENDING in {
        state for _, state, _ in submission_states(state.attempt)
    }
