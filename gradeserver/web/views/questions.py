"""Answering one question."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from gradeserver.core.errors import RefusedError
from gradeserver.forms.resending.holding import ask
from gradeserver.forms.sent import SentForm
from gradeserver.operations.serving.arrivals import arrival_of
from gradeserver.web.pages.answer_form import posted_answers, readings_html
from gradeserver.web.pages.question_page import STAGES, QuestionPage
from gradeserver.web.pages.timer import attempt_context
from grading.attempts.answering.answers import as_shown, filled, read_answers
from grading.attempts.answering.boxes import Edit
from grading.attempts.answering.drafts import save_draft
from grading.attempts.answering.submissions import submit
from grading.attempts.problem_reports import report_problem
from grading.attempts.progress.attempt_progress import stage_of
from grading.attempts.state import state_of
from grading.attempts.trying_again.fresh_numbers import deal_fresh_numbers
from grading.models import AttemptItem, Submission
from questions.engine import Reading
from questions.engine.errors import InputError
from questions.engine.sheets.boxes.pasting import pasted_cells

from .lookups import SignedInRequest, find_item, student_page


@require_http_methods(["GET", "HEAD", "POST"])
@student_page
def question(request: SignedInRequest, pk: int) -> HttpResponse:
    return _answer(request, pk) if request.method == "POST" else _page(request, find_item(request.user, pk))


@require_POST
@student_page
def draft(request: SignedInRequest, pk: int) -> HttpResponse:
    """Save the boxes that a tab changed. The reply has every box, so that the tab catches up with any other."""
    try:
        item = find_item(request.user, pk)
        typed, edit = posted_answers(item.posed.sheet, request.POST)
        saved = save_draft(item, typed, arrived_at=arrival_of(request), edit=edit)
    except RefusedError as refusal:
        return JsonResponse({"refusal": str(refusal), "final": refusal.code != "sitting_exam"})
    answers = {name: saved.boxes.answers.get(name, "") for name in item.posed.question.shares}
    answers = as_shown(item, answers)
    others = {name: text for name, text in answers.items() if name not in typed or name in saved.superseded}
    stage = stage_of(saved.boxes.last is not None, saved.boxes.draft.answers, saved.boxes.draft.readable)
    return JsonResponse(
        {
            "answers": answers,
            "superseded": saved.superseded,
            "readings": readings_html(item.posed.sheet, saved.readings | read_answers(item, others)[1]),
            "stage": {"name": stage, "words": STAGES[stage]},
        }
    )


@require_POST
@student_page
def paste(request: SignedInRequest, pk: int) -> HttpResponse:
    """Where text that was pasted into a cell goes in its grid. Nothing is saved."""
    sheet, name = find_item(request.user, pk).posed.sheet, request.POST.get("field", "")
    try:
        return JsonResponse({"cells": pasted_cells(sheet, name, request.POST.get("text", ""))})
    except InputError as error:
        return JsonResponse({"problem": readings_html(sheet, {name: Reading(problem=str(error))})[name]})


@require_safe
@student_page
def pending(request: SignedInRequest, pk: int) -> HttpResponse:
    item = AttemptItem.objects.owned_by(request.user).filter(pk=pk)
    state = item.order_by("-submissions").values_list("submissions__state", flat=True).first()
    return JsonResponse({"pending": state == Submission.State.PENDING})


@require_http_methods(["GET", "HEAD", "POST"])
@student_page
def report(request: SignedInRequest, pk: int) -> HttpResponse:
    item, text, problem = find_item(request.user, pk), request.POST.get("text", ""), ""
    if request.method == "POST":
        try:
            report_problem(item, text)
        except ValidationError as error:
            problem = error.messages[0]
        except RefusedError as refusal:
            problem = str(refusal)
        else:
            messages.success(request, "Your teacher has your report, with the numbers that you were given.")
            return redirect("question", pk)
    context = {**attempt_context(state_of(item.attempt)), "item": item, "text": text, "problem": problem}
    return render(request, "web/report.html", context)


@student_page
def fresh_numbers(request: SignedInRequest, pk: int) -> HttpResponse:
    item = find_item(request.user, pk)
    if request.method == "POST":  # signing in again returns here with a GET
        try:
            item, _ = deal_fresh_numbers(item)
        except RefusedError as refusal:
            messages.error(request, str(refusal))
    return redirect("question", item.pk)


def _answer(request: SignedInRequest, pk: int) -> HttpResponse:
    """Submit the form, or save it on the way to another page. An exam's answers are only ever saved."""
    try:
        item = find_item(request.user, pk)
    except RefusedError as refusal:
        if sent := SentForm.of(request):
            return ask(request, sent, "web/held.html", refusal=refusal)
        raise
    typed, edit = posted_answers(item.posed.sheet, request.POST)
    onward = request.POST.get("form-go", "")
    try:
        if onward or item.attempt.assignment.is_exam:
            save_draft(item, typed, arrived_at=arrival_of(request), edit=edit)
            safe = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, allowed_hosts=None)
            return redirect(onward) if safe else redirect("question", pk)
        return _submit(request, item, typed, edit)
    except RefusedError as refusal:
        problem = f"{refusal} What you just sent was not accepted."
        return _page(request, item, _changed(typed, edit), problem, status=409)


def _submit(
    request: SignedInRequest, item: AttemptItem, typed: Mapping[str, str], edit: Edit
) -> HttpResponse:
    def only_save(problem: str) -> HttpResponse:
        with suppress(RefusedError):
            save_draft(item, typed, arrived_at=arrival_of(request), edit=edit)
        return _page(request, find_item(request.user, item.pk), _changed(typed, edit), problem)

    if "form-enter" in request.POST and len(filled(typed)) < len(item.fields_to_answer):
        return only_save(
            "Some boxes are empty, so no try was used. To send it as it is, use the button below."
        )
    # The answers are part of the key, so that a page brought back by Back can still send new ones.
    key = hashlib.sha256(json.dumps([edit.tab, edit.number, typed]).encode()).hexdigest()
    tries_used = item.tries_used
    try:
        submission = submit(item, typed, key, arrived_at=arrival_of(request), edit=edit)
    except ValidationError as error:
        problem = "Some of this can't be read." if hasattr(error, "error_dict") else error.messages[0]
        return only_save(f"{problem} No try was used.")
    if item.tries_used == tries_used and item.submissions.filter(pk__gt=submission.pk).exists():
        return only_save("You sent these answers in an earlier try, so no new try was used.")
    if submission.idempotency_key != key:
        return only_save("These are the answers of your last try, so no new try was used.")
    return redirect("question", item.pk)


def _changed(typed: Mapping[str, str], edit: Edit) -> dict[str, str]:
    return {name: text for name, text in typed.items() if text != edit.shown.get(name)}


def _page(
    request: HttpRequest,
    item: AttemptItem,
    typed: Mapping[str, str] | None = None,
    problem: str = "",
    status: int = 200,
) -> HttpResponse:
    page = QuestionPage(item, typed)
    solution = page.review.solution.working if "solution" in request.GET else None
    context = {
        **attempt_context(page.state),
        "page": page,
        "sheet": page.sheet,
        "problem": problem,
        "solution": solution,
    }
    return render(request, "web/question.html", context, status=status)
