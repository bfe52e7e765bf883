"""A teacher's questions: finding, writing, previewing and copying them."""

from contextlib import suppress
from difflib import unified_diff
from itertools import zip_longest
from pathlib import Path
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string

from gradeserver.core.views.base_admin import BaseAdmin, View, user_of
from gradeserver.core.views.downloads import download
from gradeserver.core.views.forms import posted
from questions import engine
from questions.exchange.exporting import files_of, zip_of
from questions.images.storing import require_images, upload_image
from questions.models import Question, QuestionVersion
from questions.versions.previewing import preview
from questions.versions.publishing import add_question, add_version, delete_question

from .access import BankChoiceForm, writes_questions
from .browsing import BrowseForm, sample_response
from .editor.editors import BLANK_FILE, Editor, FileEditor, FormEditor
from .editor.live_preview import trial_context

EXAMPLE = Path(__file__).parent / "editor" / "example.yaml"


@admin.register(Question)
class QuestionAdmin(BaseAdmin[Question]):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Question]:
        return Question.objects.visible_to(user_of(request)).select_related("bank", "newest")

    def has_module_permission(self, request: HttpRequest) -> bool:
        return writes_questions(request)

    def has_change_permission(self, request: HttpRequest, obj: Question | None = None) -> bool:
        return obj is None or not obj.bank.shipped

    def pages(self) -> dict[str, tuple[str, View]]:
        return {
            "found": ("found/", self.found),
            "preview": ("preview/", self.preview),
            "image": ("image/", self.image),
            "sample": ("<int:object_id>/sample/", self.sample),
            "versions": ("<int:object_id>/versions/", self.versions),
            "version": ("<int:object_id>/versions/<int:number>/", self.version),
            "download": ("<int:object_id>/versions/<int:number>/download/", self.download),
        }

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        browse, can_add = BrowseForm(user_of(request), request.GET), BankChoiceForm(request).has_a_bank
        return self.page(request, "admin/questions/list.html", "Questions", browse=browse, can_add=can_add)

    def found(self, request: HttpRequest) -> HttpResponse:
        page = BrowseForm(user_of(request), request.GET).page()
        return render(
            request, "admin/questions/found.html", {"page": page, "picking": "picking" in request.GET}
        )

    def sample(self, request: HttpRequest, object_id: int) -> HttpResponse:
        return sample_response(request, self.get_object(request, str(object_id)).version)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        source = EXAMPLE.read_text(encoding="utf-8") if "example" in request.GET else BLANK_FILE
        return self._edit(request, None, source)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        question = self.get_object(request, object_id)
        return self._edit(request, question, question.version.source)

    def version(self, request: HttpRequest, object_id: int, number: int) -> HttpResponse:
        """The editor, begun from an earlier version."""
        version = self._version(request, object_id, number)
        return self._edit(request, version.question, version.source, earlier=version)

    def _edit(
        self, request: HttpRequest, question: Question | None, source: str, **context: Any
    ) -> HttpResponse:
        destination, button = BankChoiceForm(request), request.POST.get("button", "")
        editor = self._editor(request, source)
        try:
            if editor.is_valid() and destination.is_valid():
                if button in ("save", "copy"):
                    saved = self._save(
                        request, None if button == "copy" else question, editor.file(), destination
                    )
                    return redirect("admin:questions_question_change", saved.pk)
                editor = editor.after(button)
        except engine.QuestionError as error:
            editor.blame(error)
        title = str(question) if question else "New question"
        context |= {"question": question, "editor": editor, "destination": destination}
        return self.page(request, "admin/questions/edit.html", title, **context)

    def _editor(self, request: HttpRequest, source: str = BLANK_FILE) -> Editor:
        if not writes_questions(request):
            raise PermissionDenied("Only teachers write questions.")
        sent = posted(request)
        if sent is not None:
            source = sent.get("source", "").replace("\r\n", "\n")
        if sent is None or sent.get("view") == "form":
            with suppress(engine.QuestionError):
                return FormEditor(source, sent)
        return FileEditor(source, sent)

    def _save(
        self, request: HttpRequest, question: Question | None, source: str, destination: BankChoiceForm
    ) -> Question:
        if not self.has_change_permission(request, question):
            raise PermissionDenied("The shipped bank can't be changed. Save a copy instead.")
        preview(source)  # a question with no fair variant is refused now, while its author is looking
        if question is None:
            question = add_question(destination.chosen(), source, user_of(request))
            messages.success(request, f"Saved in “{question.bank}”.")
        else:
            before, after = question.version, add_version(question, source, user_of(request))
            messages.success(
                request, "Nothing had changed." if after == before else f"Saved as version {after.number}."
            )
        return question

    def preview(self, request: HttpRequest) -> HttpResponse:
        """What the editor's script shows beside the form, and the faults that it puts beside the boxes."""
        editor, context = self._editor(request), {}
        try:
            if editor.is_valid():
                require_images(editor.preview_file())
                context = trial_context(editor.preview_file(), request.POST)
        except engine.QuestionError as error:
            editor.blame(error)
        html = render_to_string("admin/questions/preview.html", {**context, "editor": editor})
        return JsonResponse({"html": html, "errors": editor.errors, "lines": editor.faulty_lines})

    def image(self, request: HttpRequest) -> HttpResponse:
        """The editor's script sends one here, and gets the name to write in the question."""
        if not writes_questions(request):
            raise PermissionDenied("Only teachers write questions.")
        if not (file := request.FILES.get("file")):
            return JsonResponse({"error": "Choose an image first."})
        try:
            return JsonResponse({"name": upload_image(file)})
        except ValidationError as error:
            return JsonResponse({"error": error.messages[0]})

    def versions(self, request: HttpRequest, object_id: int) -> HttpResponse:
        question = self.get_object(request, str(object_id))
        versions = (
            question.versions.filter(redraw=False).select_related("author").annotate(size=Count("variants"))
        )
        context = {"question": question, "history": history(list(versions.order_by("-number")))}
        return self.page(request, "admin/questions/versions.html", "Versions", **context)

    def download(self, request: HttpRequest, object_id: int, number: int) -> Any:
        version = self._version(request, object_id, number)
        files = list(files_of([version]))
        name, content = files[0] if len(files) == 1 else (f"{version.question.slug}.zip", zip_of(files))
        return download(name, content)

    def _version(self, request: HttpRequest, object_id: int, number: int) -> QuestionVersion:
        return get_object_or_404(
            self.get_object(request, str(object_id)).versions, number=number, redraw=False
        )

    def delete_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        question = self.get_object_to_change(request, object_id)
        if request.method == "POST":
            try:
                delete_question(question)
            except ValidationError as error:
                messages.error(request, error.message)
            else:
                messages.success(request, f"Deleted “{question}”.")
                return redirect("admin:questions_question_changelist")
        return redirect("admin:questions_question_change", object_id)


def history(versions: list[QuestionVersion]) -> list[tuple[QuestionVersion, list[str]]]:
    """Each version, newest first, with the lines that it took out of the one before and those that it put in."""
    return [
        (
            version,
            list(unified_diff(before.source.splitlines(), version.source.splitlines(), n=0))[2:]
            if before
            else [],
        )
        for version, before in zip_longest(versions, versions[1:])
    ]
