"""A teacher's assignments: the list, the builder, ready-made sets and papers."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import ngettext

from gradeserver.core.errors import RefusedError
from gradeserver.core.views.base_admin import View, badge, user_of
from gradeserver.core.views.forms import posted
from grading.admin.fresh_numbers import telling_of_fresh_numbers
from grading.admin.scoped import ScopedAdmin
from grading.assignments.editing import delete_assignment
from grading.assignments.printing import papers_for
from grading.assignments.publishing import assign_set
from grading.attempts.secrecy.seen_solutions import students_who_saw
from grading.models import Assignment, AssignmentItem, Course
from grading.scoring.loading import items_in
from grading.scoring.totals import chosen_items, max_points
from questions.admin.browsing import BrowseForm, sample_response
from questions.models import Question
from questions.sets import ready_made_sets

from .editing import Editor
from .forms import CourseForm
from .printing import PrintForm


@admin.register(Assignment)
class AssignmentAdmin(ScopedAdmin[Assignment]):
    list_display = ["title", "course", "kind", "status", "due", "questions", "results"]
    list_filter = ["course", "mode", "published"]
    list_select_related = ["course"]
    search_fields = ["title"]
    ordering = ["-pk"]
    hides_archived = True
    change_list_template = "admin/assignments/list.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Assignment]:
        items = AssignmentItem.objects.filter(assignment=OuterRef("pk")).order_by().values("assignment")
        return (
            super().get_queryset(request).annotate(size=Subquery(items.annotate(n=Count("pk")).values("n")))
        )

    @admin.display(ordering="mode")
    def kind(self, assignment: Assignment) -> str:
        return assignment.get_mode_display()

    @admin.display(ordering="published")
    def status(self, assignment: Assignment) -> str:
        tone, text = ("good", "Published") if assignment.published else ("warn", "Draft")
        return badge(tone, text)

    @admin.display(ordering="due_at")
    def due(self, assignment: Assignment) -> str | None:
        time = assignment.due_at or assignment.closes_at
        return assignment.course.local_time(time, weekday=True) if time else None

    def questions(self, assignment: Any) -> int:
        return assignment.size or 0

    def results(self, assignment: Assignment) -> str:
        return format_html(
            '<a href="{}">Results</a>', reverse("admin:grading_attempt_results", args=[assignment.pk])
        )

    def pages(self) -> dict[str, tuple[str, View]]:
        return {
            "sets": ("sets/", self.sets),
            "sample": ("<int:object_id>/items/<int:item_id>/sample/", self.sample),
            "print": ("<int:object_id>/print/", self.print),
        }

    def has_delete_permission(self, request: HttpRequest, obj: Assignment | None = None) -> bool:
        return self.has_change_permission(request, obj)

    def _course_form(self, request: HttpRequest) -> CourseForm:
        if not self.has_add_permission(request):
            raise PermissionDenied("Only a course's teacher can add an assignment. Create a course first.")
        if not (courses := self.changeable(request, Course).current()).exists():
            raise RefusedError("archived", "Your courses are archived. Restore one, or create a new one.")
        data = posted(request)
        return CourseForm(courses, data, initial=request.GET.dict())

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        course_form, assignment = self._course_form(request), Assignment()
        if course_form.is_valid():
            assignment.course = course_form.cleaned_data["course"]
            timezone.activate(assignment.course.zone)
        return self._edit(request, assignment, "New assignment", course_form=course_form, can_change=True)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        read = self.get_object_to_change if request.method == "POST" else self.get_object
        stored = read(request, object_id)
        items = chosen_items(items_in(stored.pk))
        return self._edit(
            request,
            self.get_object(request, object_id),  # the form writes on this one, even when it isn't valid
            stored.title,
            stored=stored,
            max_points=max_points(stored, items),
            can_change=self.has_change_permission(request, stored),
            can_preview=user_of(request).memberships.staff().filter(course=stored.course_id).exists(),
        )

    def _edit(self, request: HttpRequest, assignment: Assignment, title: str, **context: Any) -> HttpResponse:
        user, button = user_of(request), request.POST.get("button", "")
        editor = Editor(assignment, user, posted(request))
        earlier = (
            list(assignment.items.values_list("pk", flat=True)) if assignment.pk and request.POST else []
        )
        done = None
        if assignment.course_id and request.method == "POST":
            with telling_of_fresh_numbers(request, assignment.pk):
                done = editor.save(button)
        if done:
            _warn_of_seen_keys(request, assignment.items.exclude(pk__in=earlier))
            saved = reverse("admin:grading_assignment_change", args=[assignment.pk])
            if button == "preview":
                preview = reverse("assignment", args=[assignment.pk])
                return HttpResponseRedirect(preview, headers={"Content-Location": saved})
            messages.success(request, done)
            return redirect(saved)
        context |= {"form": editor.form, "table": editor.table, "browse": BrowseForm(user)}
        return self.page(request, "admin/assignments/edit.html", title, **context)

    def delete_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        assignment = self.get_object_to_change(request, object_id)
        if request.method != "POST":
            return redirect("admin:grading_assignment_change", assignment.pk)
        delete_assignment(user_of(request), assignment)
        messages.success(request, f"Deleted “{assignment}”.")
        return redirect("admin:grading_assignment_changelist")

    def sample(self, request: HttpRequest, object_id: int, item_id: int) -> HttpResponse:
        """The version that is pinned. A course's staff see it even if they can't see its bank."""
        assignment = self.get_object(request, str(object_id))
        return sample_response(request, get_object_or_404(assignment.items, pk=item_id).version)

    def sets(self, request: HttpRequest) -> HttpResponse:
        form, sets = self._course_form(request), ready_made_sets()
        if form.is_valid():
            published = "publish" in request.POST
            if not (chosen := sets.get(request.POST.get("publish" if published else "draft", ""))):
                raise Http404
            assignment = assign_set(
                user_of(request), form.cleaned_data["course"], chosen, published=published, fresh_numbers=True
            )
            messages.success(
                request, "Published." if published else "Added as a draft. Publish it when you are ready."
            )
            _warn_of_seen_keys(request, assignment.items.all())
            return redirect("admin:grading_assignment_change", assignment.pk)
        shipped = {each.slug: each for each in Question.objects.filter(bank__shipped=True)}
        listed = [
            (each, [shipped[entry.slug] for entry in each.questions if entry.slug in shipped])
            for each in sets.values()
        ]
        return self.page(request, "admin/assignments/sets.html", "Ready-made sets", form=form, sets=listed)

    def print(self, request: HttpRequest, object_id: int) -> HttpResponse:
        assignment = self.get_object(request, str(object_id))
        form = PrintForm(assignment, request.GET)
        batches = form.batches()
        own = user_of(request).memberships.staff().filter(course=assignment.course_id)
        if request.method != "POST":  # printing deals numbers, so following a link doesn't print
            pages = [batches.page(number) for number in batches.page_range] if batches.count else []
            context = {"assignment": assignment, "form": form, "batches": pages, "can_preview": own.exists()}
            return self.page(request, "admin/assignments/print.html", "Print papers", **context)
        is_key = "key" in request.POST
        batch = request.POST.get("key" if is_key else "papers")
        papers = papers_for(assignment, list(own if batch == "sample" else batches.get_page(batch)))
        title = f"{'Key' if is_key else 'Papers'}: {assignment}"
        context = {"assignment": assignment, "papers": papers, "is_key": is_key}
        return self.page(request, "admin/assignments/papers.html", title, **context)


def _warn_of_seen_keys(request: HttpRequest, added: QuerySet[AssignmentItem]) -> None:
    for item in added.select_related("assignment", "version__question"):
        if count := students_who_saw(item):
            who = ngettext("student has", "students have", count)
            messages.warning(
                request, f"“{item}” has an answer that students share, and {count:,} {who} seen its solution."
            )
