"""Repair a question that students have answered: regrade it, give full marks for all, or drop it."""

from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect

from gradeserver.core.views.base_admin import View, page_of, user_of
from grading.admin.class_work.lists import AssignmentFilter, CourseFilter, RecordList
from grading.admin.class_work.lookups import find
from grading.admin.scoped import teaches
from grading.models import AssignmentItem, Regrade, RegradeChange
from grading.models.courses import name_order
from grading.regrades.actions import (
    apply_regrade,
    discard_regrade,
    preview_regrade,
    question_to_correct,
    regrades_of,
    undo_regrade,
)
from grading.regrades.repairs import repair_item
from questions.models import Bank, Question
from questions.versions.banks import default_bank

from .mistake_feedback import mistake

REPAIRED = {
    "": "The question counts as it was answered again.",
    AssignmentItem.Repair.FULL_MARKS: "Everyone who has started has full marks for the question.",
    AssignmentItem.Repair.DROPPED: "The question is dropped, and the assignment is out of fewer points.",
}


@admin.register(Regrade)
class RegradeAdmin(RecordList[Regrade]):
    list_display = ["version", "set_in", "state", "outcome", "begun"]
    list_filter = [CourseFilter, AssignmentFilter]
    list_select_related = ["version__question", "assignment__course"]
    explanation = "To begin one, open an assignment's statistics and choose Repair beside the question."

    def outcome(self, regrade: Regrade) -> str:
        return ", ".join(f"{count:,} {words}" for count, words in _counts(regrade)[:2])

    def begun(self, regrade: Regrade) -> str:
        return regrade.assignment.course.local_time(regrade.created_at)

    def pages(self) -> dict[str, tuple[str, View]]:
        return {
            "begin": ("question/<int:item_id>/", self.begin),
            "mistake": ("question/<int:item_id>/mistake/", partial(mistake, self)),
        }

    def begin(self, request: HttpRequest, item_id: int) -> HttpResponse:
        item = find(request, AssignmentItem, item_id, teachers_only=True)
        assignment, question = item.assignment, item.latest_question
        if "repair" in request.POST:
            repair_item(user_of(request), item, request.POST["repair"])
            messages.success(request, REPAIRED[item.repair])
            return redirect(request.path)
        if "correct" in request.POST:
            return _correct(request, item)
        if request.method == "POST":
            return redirect("admin:grading_regrade_change", preview_regrade(assignment, question).pk)
        return self.page(
            request,
            "admin/class_work/repair.html",
            f"Repair “{item}”",
            course=assignment.course,
            assignment=assignment,
            item=item,
            question=question,
            is_corrected=question.version.source != item.version.source,
            editable=Question.objects.editable_by(user_of(request)).filter(pk=question.pk).exists(),
            earlier=regrades_of(assignment, [item.pk]),
        )

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        regrade = self.get_object(request, object_id)
        assignment = regrade.assignment
        may_act = teaches(request, assignment.course)
        if request.method == "POST":
            if not may_act:
                raise PermissionDenied("Only the course's teachers can regrade.")
            if "apply" in request.POST:
                apply_regrade(user_of(request), regrade, allow_lower="allow_lower" in request.POST)
            elif "undo" in request.POST:
                undo_regrade(user_of(request), regrade)
            elif "discard" in request.POST:
                discard_regrade(regrade)
            else:
                return HttpResponseBadRequest("Choose apply, discard or undo.")
            return redirect(request.path)
        running = regrade.state in (Regrade.State.PREPARING, Regrade.State.APPLYING)
        page = page_of(request, [] if running else _falls_first(regrade))
        changes = RegradeChange.objects.select_related("attempt__member__user").in_bulk(list(page))
        return self.page(
            request,
            "admin/class_work/regrade.html",
            str(regrade),
            course=assignment.course,
            assignment=assignment,
            regrade=regrade,
            running=running,
            counts=_counts(regrade),
            attempts=assignment.attempts.count(),
            items=assignment.items.filter(pk__in=regrade.pinned).select_related("version__question"),
            page=page,
            changes=[(changes[pk], changes[pk].after - changes[pk].before) for pk in page],
            teaches=may_act,
        )


def _correct(request: HttpRequest, item: AssignmentItem) -> HttpResponse:
    user = user_of(request)
    question = question_to_correct(user, item, Bank.objects.editable_by(user), lambda: default_bank(user))
    return redirect("admin:questions_question_change", question.pk)


def _counts(regrade: Regrade) -> list[tuple[int, str]]:
    """How many totals rise, fall and stay, in the tense that fits."""
    words = {
        Regrade.State.PREVIEWED: ("would rise", "would fall"),
        Regrade.State.APPLIED: ("rose", "fell" if regrade.allow_lower else "too high, but not lowered"),
        Regrade.State.UNDONE: (
            "had risen",
            "had fallen" if regrade.allow_lower else "too high, but not lowered",
        ),
    }.get(Regrade.State(regrade.state))
    counts = (regrade.raised, regrade.lowered, regrade.unchanged)
    return list(zip(counts, (*words, "unchanged"), strict=True)) if words else []


def _falls_first(regrade: Regrade) -> list[int]:
    """Sorted here, since the database holds exact points as text."""
    changes = regrade.changes.order_by(*name_order("attempt__member__"), "pk").values_list(
        "pk", "before", "after"
    )
    return [pk for pk, _, _ in sorted(changes, key=lambda change: change[2] >= change[1])]
