"""Finding a question: the search and filters that the list of questions and the assignment builder share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import BigIntegerField, Case, F, When
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from gradeserver.core.database.searching import matching
from questions import engine
from questions.models import Bank, Question, QuestionVersion
from questions.versions.previewing import sample_of
from questions.versions.variants.answer_key import key_lines

from .access import BankField
from .editor.layout import difficulties

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

PAGE_SIZE = 20


class BrowseForm(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=200, widget=forms.SearchInput)
    topic = forms.ChoiceField(required=False)
    difficulty = forms.ChoiceField(
        required=False, choices=[("", "Any"), *((each, each) for each in difficulties())]
    )
    bank = BankField(Bank.objects.none(), required=False, empty_label="All")

    def __init__(self, user: User, data: QueryDict | None = None) -> None:
        super().__init__(data or {}, auto_id="browse_%s")
        banks, chosen = Bank.objects.visible_to(user), self.data.get("bank")
        banks = banks.exclude(
            pk__in=[each.pk for each in banks.filter(archived=True) if str(each.pk) != chosen]
        )
        self.questions = Question.objects.filter(bank__in=banks)
        joined = self.questions.exclude(topics="").values_list("topics", flat=True).distinct()
        topics = sorted({topic for each in joined for topic in each.split(",")})
        fields: dict[str, Any] = self.fields
        fields["topic"].choices = [("", "Any"), *((topic, topic) for topic in topics)]
        fields["bank"].queryset = banks.order_by("shipped", "name")

    def page(self) -> Page[Question]:
        """A teacher's own questions come first, the latest on top, and then the shipped ones, easiest first."""
        found = self.questions if self.is_valid() else self.questions.none()
        asked = self.cleaned_data
        found = found.filter(matching(asked.get("q", ""), ["title", "newest__source"]))
        if topic := asked.get("topic"):
            found = found.on_topic(topic)
        found = found.filter(**{name: asked[name] for name in ("difficulty", "bank") if asked.get(name)})
        ranks = [When(difficulty=word, then=rank) for rank, word in enumerate(difficulties())]
        order = Case(When(bank__shipped=False, then=-F("pk")), *ranks, output_field=BigIntegerField())
        ordered = found.select_related("bank", "newest").order_by(order, "pk")
        return Paginator(ordered, PAGE_SIZE).get_page(self.data.get("page"))


def sample_response(request: HttpRequest, version: QuestionVersion) -> HttpResponse:
    """The piece of page that opens under a question's title."""
    try:
        variant = sample_of(version)
    except engine.QuestionError as error:
        return render(request, "admin/questions/sample.html", {"error": error})
    context = {"sheet": variant.sheet, "key": key_lines(variant, variant.sheet, variant.key)}
    return render(request, "admin/questions/sample.html", context)
