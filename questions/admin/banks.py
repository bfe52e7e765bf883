"""A teacher's banks: naming, sharing, archiving, deleting, and moving their files in and out."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from gradeserver.core.views.base_admin import BaseAdmin, FlagFilter, View, user_of
from gradeserver.core.views.downloads import download
from questions.exchange.exporting import bank_zip, file_stem
from questions.exchange.importing import import_found
from questions.exchange.moodle.writing.moodle_xml import (
    MOST_VARIANTS,
    USUAL_VARIANTS,
    export_for_moodle,
    export_on_request,
)
from questions.models import Bank, teaches
from questions.versions.banks import (
    change_bank,
    create_bank,
    delete_bank,
    may_remove,
    require_free_name,
    share_bank,
    unshare_bank,
)

from .access import writes_questions
from .uploads import ConfirmForm, UploadForm, preview_context

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


class NameForm(forms.ModelForm[Bank]):
    class Meta:
        model = Bank
        fields = ["name"]

    editor: User

    def clean(self) -> None:
        if "name" in self.cleaned_data and self.has_changed():
            require_free_name(self.cleaned_data["name"], self.editor, self.instance)


class ShareForm(forms.Form):
    username = forms.CharField(label="A colleague's username or email address", max_length=254)


class MoodleForm(forms.Form):
    variants = forms.IntegerField(
        label="Variants of each question", min_value=1, max_value=MOST_VARIANTS, initial=USUAL_VARIANTS
    )


@admin.register(Bank)
class BankAdmin(BaseAdmin[Bank]):
    list_display = ["name", "size", "edited_by"]
    list_filter = [FlagFilter]
    form = NameForm
    ordering = ["shipped", "name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Bank]:
        banks = Bank.objects.visible_to(user_of(request)).annotate(size=Count("questions"))
        return banks.prefetch_related("editors").order_by(*self.ordering)

    @admin.display(description="Questions")
    def size(self, bank: Any) -> int:
        return int(bank.size)

    def edited_by(self, bank: Bank) -> str:
        return ", ".join(editor.get_username() for editor in bank.editors.all())

    def has_module_permission(self, request: HttpRequest) -> bool:
        return writes_questions(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return teaches(user_of(request))

    def has_change_permission(self, request: HttpRequest, obj: Bank | None = None) -> bool:
        return obj is None or not obj.shipped

    def pages(self) -> dict[str, tuple[str, View]]:
        return {
            "download": ("<int:object_id>/download/", self.download),
            "moodle": ("<int:object_id>/moodle/", self.moodle),
            "upload": ("upload/", self.upload),
        }

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, *args, **kwargs)  # a new class for each request
        form.editor = user_of(request)
        return form

    def save_model(self, request: HttpRequest, obj: Bank, form: Any, change: bool) -> None:
        obj.pk = create_bank(obj.name, user_of(request)).pk

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        bank = (self.get_object_to_change if request.method == "POST" else self.get_object)(
            request, object_id
        )
        title, sent = bank.name, request.POST
        naming = self.get_form(request)(sent if "name" in sent else None, instance=bank)
        sharing = ShareForm(sent if "username" in sent else None)
        try:
            if naming.is_valid():
                change_bank(user_of(request), bank, name=bank.name)
            elif "archive" in sent or "restore" in sent:
                change_bank(user_of(request), bank, archived="archive" in sent)
            elif sharing.is_valid():
                colleague = share_bank(bank, sharing.cleaned_data["username"])
                messages.success(request, f"{colleague.get_username()} can now use and edit this bank.")
            elif editor := next(
                (each for each in bank.editors.all() if str(each.pk) == sent.get("remove")), None
            ):
                unshare_bank(user_of(request), bank, editor)
                if editor == request.user:
                    return redirect("admin:questions_bank_changelist")
        except ValidationError as error:
            if sharing.is_bound:
                sharing.add_error(None, error)
            else:
                messages.error(request, error.messages[0])
        if sent and not naming.errors and not sharing.errors:
            return redirect(request.path)
        removable = [each for each in bank.editors.all() if may_remove(user_of(request), bank, each)]
        context = {"bank": bank, "naming": naming, "sharing": sharing, "removable": removable}
        return self.page(request, "admin/questions/bank.html", title, **context)

    def delete_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        bank = self.get_object_to_change(request, object_id)
        if request.method == "POST":
            try:
                delete_bank(user_of(request), bank)
            except ValidationError as error:
                messages.error(request, error.message)
            else:
                messages.success(request, f"Deleted “{bank}”.")
                return redirect("admin:questions_bank_changelist")
        return redirect("admin:questions_bank_change", object_id)

    def download(self, request: HttpRequest, object_id: int) -> Any:
        bank = self.get_object(request, str(object_id))
        return download(*bank_zip(bank))

    def moodle(self, request: HttpRequest, object_id: int) -> Any:
        """The page lists what Moodle can't carry, and its form fetches the file."""
        bank, form = self.get_object(request, str(object_id)), MoodleForm(request.GET or None)
        if form.is_valid():
            try:
                xml = export_on_request(bank, form.cleaned_data["variants"]).xml
                return download(f"{file_stem(bank)}.xml", xml.encode())
            except ValidationError as error:
                form.add_error(None, error)
        context = {"bank": bank, "form": form, "sample": export_for_moodle(bank, 1)}
        return self.page(request, "admin/questions/moodle.html", "Export for Moodle", **context)

    def upload(self, request: HttpRequest) -> HttpResponse:
        """Question files go straight in. Moodle's are previewed first, since they may lose something."""
        form = ConfirmForm(request) if "previewed" in request.POST else UploadForm(request)
        if not form.is_valid():
            return self.page(request, "admin/questions/upload.html", "Upload questions", form=form)
        upload = form.cleaned_data["uploads" if "uploads" in form.fields else "previewed"]
        if upload.skipped or any(each.converted for each in upload.found):
            context = preview_context(upload, form)
            return self.page(request, "admin/questions/import_preview.html", "Preview the import", **context)
        bank = form.chosen()
        done = import_found(bank, upload.found, user_of(request))
        unchanged = done.count("unchanged")
        messages.success(
            request, f"Questions added or changed: {len(done) - unchanged}. Unchanged: {unchanged}."
        )
        return redirect(f"{reverse('admin:questions_question_changelist')}?bank={bank.pk}")
