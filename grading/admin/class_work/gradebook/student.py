"""The pages about one student. Looking changes nothing, not even by dealing them their numbers."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.urls import reverse

from gradeserver.core.views.base_admin import page_of, user_of
from gradeserver.core.views.forms import faults_on, posted
from grading.admin.class_work.lookups import find, find_student
from grading.admin.fresh_numbers import telling_of_fresh_numbers
from grading.admin.scoped import ScopedAdmin, teaches
from grading.assignments import overrides
from grading.assignments.extensions import grants
from grading.attempts.choosing_variants import page_order
from grading.attempts.lifecycle import attempt_of
from grading.attempts.state import state_of, states_of
from grading.attempts.trying_again.reopening import reopen
from grading.models import Assignment, AssignmentItem, Attempt, AttemptItem, Membership, Override
from grading.reports.gradebook import given_assignments, rows_for
from grading.reports.history import ItemHistory, histories
from grading.reports.results import results_for
from grading.scoring.course_total import RULE, columns_for, shown_total
from grading.scoring.loading import load_total_inputs
from grading.scoring.stored_totals import catch_up_loaded
from grading.scoring.totals import TotalInputs, total
from questions.templatetags.maths import points

ITEMS_ON_A_PAGE = 25
RECENT_CHANGES = 20


def student(admin: ScopedAdmin[Any], request: HttpRequest, member_id: int) -> HttpResponse:
    member = find_student(request, member_id)
    course = member.course
    held = {attempt.assignment_id: attempt for attempt in member.attempts.all()}
    catch_up_loaded(*held.values())
    attempts = []
    for assignment in given_assignments(course):
        attempt = held.get(assignment.pk) or Attempt(member=member)
        attempt.assignment = assignment
        attempts.append(attempt)
    columns, found = columns_for(attempt.assignment for attempt in attempts), states_of(attempts)
    [row] = rows_for(list(columns.values()), [member])
    marks = {mark.column.assignment.pk: mark for mark in row.marks}
    return admin.page(
        request,
        "admin/class_work/student.html",
        str(member),
        course=course,
        member=member,
        row=row,
        assignments=[(each, marks.get(each.attempt.assignment_id)) for each in found],
        shown=shown_total(found, columns),
        rule=RULE,
        changes=member.audit_records.select_related("actor").order_by("-pk")[:RECENT_CHANGES],
        teaches=teaches(request, course),
    )


@dataclass(frozen=True, slots=True)
class QuestionCard:
    history: ItemHistory
    earned: Fraction | None  # None in practice, or if the question was dropped
    overridden: bool
    tries_allowed: int | None


def work(admin: ScopedAdmin[Any], request: HttpRequest, assignment_id: int, member_id: int) -> HttpResponse:
    assignment = find(request, Assignment, assignment_id)
    member = find_student(request, member_id, assignment.course)
    attempt = attempt_of(assignment, member)
    if request.method == "POST":
        return _act(request, attempt)
    state = state_of(attempt)
    done = load_total_inputs([attempt])[0] if attempt.pk else TotalInputs(attempt, state.deadlines, [])
    sittings = total(done).sittings
    page = page_of(request, _items(attempt).values_list("pk", flat=True), ITEMS_ON_A_PAGE)
    cards = []
    for history in histories(_items(attempt).filter(pk__in=list(page))):
        item = history.item
        overridden = item.item_id in done.overrides
        earned = sittings[item.sitting - 1].by_item.get(item.item_id) if sittings else None
        cards.append(QuestionCard(history, earned, overridden, state.tries_allowed(item)))
    overrides = Override.objects.filter(attempt__assignment=assignment, attempt__member=member)
    extensions = assignment.extensions.filter(Q(member=member) | Q(section__in=member.sections.all()))
    return admin.page(
        request,
        "admin/class_work/work.html",
        f"{member}: {assignment}",
        course=assignment.course,
        assignment=assignment,
        member=member,
        state=state,
        result=results_for(assignment, [member])[0],
        page=page,
        cards=cards,
        sittings=sittings,
        overrides=overrides.select_related("author", "item__version__question").order_by("pk"),
        extensions=[(each, grants(each)) for each in extensions.select_related("section")],
    )


def _items(attempt: Attempt) -> QuerySet[AttemptItem]:
    items = attempt.items.all() if attempt.pk else AttemptItem.objects.none()
    return items.order_by(*page_order(attempt.assignment))


def _act(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    actor, action = user_of(request), request.POST.get("action")
    if action in ("excuse", "include"):
        overrides.excuse(actor, attempt.assignment, attempt.member, excused=action == "excuse")
        messages.success(request, "Excused." if action == "excuse" else "No longer excused.")
    elif action == "reopen" and attempt.pk:
        with telling_of_fresh_numbers(request, attempt.assignment_id):
            reopen(actor, attempt, "despite_solutions" in request.POST)
        messages.success(request, "Reopened. If their time has run out, give them an extension too.")
    else:
        return HttpResponseBadRequest("The action must be excuse, include or reopen.")
    return redirect(request.path)


def dealt(admin: ScopedAdmin[Any], request: HttpRequest, item_id: int) -> HttpResponse:
    """Go to the place on the work page that shows one dealt question."""
    item = find(request, AttemptItem, item_id)
    place = list(_items(item.attempt).values_list("pk", flat=True)).index(item.pk)
    address = work_url(item.attempt.assignment, item.attempt.member)
    return redirect(f"{address}?page={place // ITEMS_ON_A_PAGE + 1}#question-{item.pk}")


def work_url(assignment: Assignment, member: Membership) -> str:
    return reverse("admin:grading_attempt_work", args=[assignment.pk, member.pk])


class OverrideForm(forms.Form):
    item = forms.ModelChoiceField(
        AssignmentItem.objects.none(),
        label="What to override",
        required=False,
        empty_label="The whole assignment",
    )
    points = Override._meta.get_field("points").formfield()
    beyond = forms.BooleanField(label="I mean it to be below 0 or above the maximum", required=False)
    reason = forms.CharField(max_length=500, help_text="It goes in the audit trail.")

    def __init__(self, data: Any, attempt: Attempt, **options: Any) -> None:
        super().__init__(data, **options)
        self.attempt = attempt
        self.work = load_total_inputs([attempt])[0] if attempt.pk else None
        items = attempt.assignment.items.select_related("version__question")
        choices: Any = self.fields["item"]
        choices.queryset = items.filter(pk__in=[each.pk for each in self.work.items]) if self.work else items
        choices.label_from_instance = lambda item: f"{item} (out of {points(item.points)})"

    def clean(self) -> None:
        if self.errors:
            return
        item, given = self.cleaned_data["item"], self.cleaned_data["points"]
        if given is None and (not self.work or (item and item.pk) not in self.work.overrides):
            self.add_error("points", "Give the points. There is no override here to withdraw.")


def override(
    admin: ScopedAdmin[Any], request: HttpRequest, assignment_id: int, member_id: int
) -> HttpResponse:
    assignment = find(request, Assignment, assignment_id)
    member = find_student(request, member_id, assignment.course)
    form = OverrideForm(
        posted(request), attempt_of(assignment, member), initial={"item": request.GET.get("item")}
    )
    if form.is_valid():
        given = form.cleaned_data
        with faults_on(form):
            overrides.override(
                user_of(request),
                assignment,
                member,
                given["points"],
                given["reason"],
                given["item"],
                given["beyond"],
            )
            messages.success(request, "Override withdrawn." if given["points"] is None else "Override saved.")
            return redirect(work_url(assignment, member))
    return admin.page(
        request,
        "admin/class_work/override.html",
        f"Override a mark of {member}",
        course=assignment.course,
        assignment=assignment,
        member=member,
        form=form,
        result=results_for(assignment, [member])[0],
    )
