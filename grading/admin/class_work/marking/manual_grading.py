"""The queue of answers that wait for a person."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from gradeserver.core.views.base_admin import user_of
from gradeserver.core.views.forms import posted
from grading.admin.class_work.lists import AssignmentFilter, CourseFilter, RecordList
from grading.models import Grade, Submission
from grading.reports.history import Answer, answers_of
from grading.scoring.marking.manual_grading import LONGEST_COMMENT, mark_field, retry, stuck, to_mark, waiting
from questions.engine.answers.results import Result
from questions.templatetags.maths import markdown_inline
from questions.versions.variants import pools


class QueueFilter(admin.SimpleListFilter):
    title, parameter_name = "what it waits for", "show"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("marking", "Marking by staff"), ("faults", "A fault to be mended")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Submission]) -> QuerySet[Submission]:
        return {"marking": to_mark, "faults": stuck}.get(self.value() or "", waiting)(queryset)


class MarkForm(forms.Form):
    """One field's mark: by its rubric if it has one, and otherwise right or wrong."""

    met = forms.TypedMultipleChoiceField(
        label="Tick each criterion that it meets",
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    verdict = forms.TypedChoiceField(
        choices=[(1, "Right"), (0, "Wrong")],
        coerce=int,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )
    percent = forms.DecimalField(
        label="Or give a percentage", min_value=0, max_value=100, decimal_places=2, required=False
    )
    comment = forms.CharField(
        label="Comment for the student",
        required=False,
        max_length=LONGEST_COMMENT,
        widget=forms.Textarea({"rows": 2}),
    )

    def __init__(self, data: Any, answer: Answer, rubric: Sequence[str], by_staff: bool) -> None:
        self.answer, self.rubric = answer, rubric
        self.earlier = answer.result if by_staff else None
        initial = self._as_given(self.earlier) if self.earlier else {}
        super().__init__(data, prefix=answer.field.name, initial=initial)
        criteria: Any = self.fields["met"]
        criteria.choices = list(enumerate(map(markdown_inline, rubric)))
        del self.fields["verdict" if rubric else "met"]

    def _as_given(self, earlier: Result) -> dict[str, Any]:
        met = [place for place in earlier.criteria_met if place < len(self.rubric)]
        verdict = int(earlier.credit) if earlier.credit in (0, 1) else None
        initial: dict[str, Any] = {"comment": earlier.message, "met": met, "verdict": verdict}
        if self._chosen(met, verdict) != earlier.credit:
            initial["percent"] = Decimal(round(earlier.credit * 10_000)) / 100
        return initial

    def _chosen(self, met: Sequence[int], verdict: int | None) -> Fraction | None:
        """The credit that the ticks or the verdict give."""
        if self.rubric:
            return Fraction(len(met), len(self.rubric))
        return None if verdict is None else Fraction(verdict)

    def clean(self) -> None:
        if (
            not (self.errors or self.rubric)
            and self.cleaned_data["verdict"] is self.cleaned_data["percent"] is None
        ):
            self.add_error("verdict", "Choose right or wrong, or give a percentage.")

    @property
    def criteria_met(self) -> list[int]:
        return sorted(set(self.cleaned_data.get("met", ())))

    @property
    def credit(self) -> Fraction:
        """It follows the input that was changed. A percentage is shown rounded, so an untouched one isn't read."""
        percent, changed = self.cleaned_data["percent"], set(self.changed_data) - {"comment"}
        if self.earlier and not changed:
            return self.earlier.credit
        chosen = self._chosen(self.criteria_met, self.cleaned_data.get("verdict"))
        if chosen is None or (percent is not None and "percent" in changed):
            return Fraction(percent) / 100
        return chosen


@admin.register(Submission)
class MarkingAdmin(RecordList[Submission]):
    assignment_path = "item__attempt__assignment"
    list_display = ["question", "student", "set_in", "waits_for", "arrived"]
    list_filter = [QueueFilter, CourseFilter, AssignmentFilter]
    list_select_related = ()
    # One question at a time is quicker and fairer to mark. Without the sum, PostgreSQL would walk an index of
    # every dealt question in that order, where it should start from the few answers that wait.
    ordering = [F("item__item_id") + 0, "pk"]
    explanation = "Explanations, formulas that couldn't be settled, and any answer that the engine failed on."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Submission]:
        """Joins would be made for the whole queue, and not only for one page of it."""
        shown = [
            "item__item__version__question",
            "item__attempt__member__user",
            "item__attempt__assignment__course",
        ]
        return super().get_queryset(request).prefetch_related(*shown)

    def question(self, submission: Submission) -> str:
        return str(submission.item)

    def student(self, submission: Submission) -> str:
        return str(submission.item.attempt.member)

    def waits_for(self, submission: Submission) -> str:
        if submission.awaiting_staff:
            return "Marking"
        return "A fault to be mended"

    def arrived(self, submission: Submission) -> str:
        return submission.item.attempt.assignment.course.local_time(submission.arrived_at)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Marking"})

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        submission = self.get_object(request, object_id)
        item, attempt = submission.item, submission.item.attempt
        if not attempt.member.is_student:
            raise Http404
        if "retry" in request.POST:
            retry(submission)
            messages.success(request, "A worker will try it again now.")
            return redirect(request.path)
        grade = submission.grades.order_by("pk").last()
        answers = answers_of(
            item.solved, submission.answers, grade.results if grade else None, submission.last_readable
        )
        marks = list(_forms(request, submission, grade, answers)) if grade else []
        if marks and all([form.is_valid() for form in marks]):  # noqa: C419 - each form shows its faults
            with transaction.atomic():
                for form in marks:
                    name, comment = form.answer.field.name, form.cleaned_data["comment"]
                    mark_field(user_of(request), submission, name, form.credit, comment, form.criteria_met)
            return self._onward(request, submission, remarked=not submission.awaiting_staff)
        return self.page(
            request,
            "admin/class_work/mark.html",
            f"Mark “{item}”" if grade else f"An answer to “{item}” that isn't graded",
            course=attempt.assignment.course,
            assignment=attempt.assignment,
            member=attempt.member,
            submission=submission,
            grade=grade,
            sheet=item.solved.sheet,
            answers=answers,
            marks=marks,
            left=self._queue(request, submission).count(),
            following=self._following(request, submission),
        )

    def _queue(self, request: HttpRequest, submission: Submission) -> QuerySet[Submission]:
        assignment_id = submission.item.attempt.assignment_id
        return to_mark(self.get_queryset(request)).filter(item__attempt__assignment=assignment_id)

    def _following(self, request: HttpRequest, submission: Submission) -> int | None:
        others = self._queue(request, submission).exclude(pk=submission.pk).values_list("pk", flat=True)
        question = submission.item.item_id
        later = Q(item__item=question, pk__gt=submission.pk) | Q(item__item__gt=question)
        return others.filter(later).first() or others.first()

    def _onward(self, request: HttpRequest, submission: Submission, remarked: bool) -> HttpResponse:
        if remarked:
            messages.success(request, "Mark changed.")
            return redirect("admin:grading_attempt_dealt", submission.item_id)
        if following := self._following(request, submission):
            messages.success(request, "Marked. Here is the next one.")
            return redirect("admin:grading_submission_change", following)
        messages.success(request, f"Marked. That was the last in {submission.item.attempt.assignment}.")
        return redirect("admin:grading_submission_changelist")


def _forms(
    request: HttpRequest, submission: Submission, grade: Grade, answers: list[Answer]
) -> Iterator[MarkForm]:
    # What was posted names its fields, since a colleague may have marked some of them meanwhile.
    names = request.POST.getlist("field") or grade.awaited_fields or grade.staff_fields
    question = pools.question_of(submission.item.item.version_id)
    for answer in answers:
        if (name := answer.field.name) in names:
            yield MarkForm(
                posted(request), answer, question.rubric(name), by_staff=name in grade.staff_fields
            )
