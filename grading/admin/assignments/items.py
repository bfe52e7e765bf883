"""The table of an assignment's questions: their order, points, tries and groups."""

from __future__ import annotations

from collections.abc import Iterator
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

from django import forms
from django.db.models import Exists, OuterRef
from django.http import QueryDict
from django.utils.functional import cached_property

from grading.assignments.editing import MOST_ITEMS
from grading.models import Assignment, AssignmentItem, AttemptItem, ItemGroup, Role
from questions.models import Question

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


class ItemForm(forms.ModelForm[AssignmentItem]):
    """One row. A stored item's is known by its prefix, and a new one names its `question`."""

    use_required_attribute = False

    question = forms.IntegerField(required=False, widget=forms.HiddenInput)
    group_name = forms.ChoiceField(label="Group", required=False)

    class Meta:
        model = AssignmentItem
        fields = ["points", "tries"]

    def __init__(self, *args: Any, groups: list[tuple[str, str]], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        fields["group_name"].choices = [("", "–"), *groups]
        fields["points"].widget.attrs |= {"step": "any", "min": 0}
        fields["tries"].widget.attrs |= {"placeholder": "any", "min": 1}
        for name in ("points", "tries", "group_name"):
            fields[name].help_text = ""
        self.initial["points"] = f"{self.instance.points.normalize():f}"
        self.initial["group_name"] = self.instance.group_id


class ItemTable:
    """Rows are found by id and not by place, so a page that has gone stale can't change the wrong question."""

    def __init__(self, assignment: Assignment, user: User, data: QueryDict | None) -> None:
        self.assignment, self.user, self.data = assignment, user, data
        stored = {str(group.pk): group for group in assignment.groups.order_by("pk")} if assignment.pk else {}
        names = {group.name for group in stored.values()}
        spare = {
            key: ItemGroup(name=name) for key in ascii_uppercase if (name := f"Group {key}") not in names
        }
        self.groups = stored | spare
        self.picks = forms.Form(data, prefix="pick")
        for key, group in self.groups.items():
            self.picks.fields[key] = forms.IntegerField(
                label=group.name, initial=group.pick, min_value=1, required=False
            )

    def _form(self, prefix: str, item: AssignmentItem, data: QueryDict | None) -> ItemForm:
        choices = [(key, group.name) for key, group in self.groups.items()]
        return ItemForm(data, instance=item, prefix=prefix, groups=choices)

    @property
    def blank_row(self) -> ItemForm:
        """What the page's script copies for each question that is added."""
        return self._form("__row__", AssignmentItem(), None)

    @cached_property
    def rows(self) -> list[ItemForm]:
        if self.data is None:
            return [self._form(f"item{item.pk}", item, None) for item in self._stored]
        stored = {f"item{item.pk}": item for item in self._stored}
        asked = {prefix: self.data.get(f"{prefix}-question", "") for prefix in self._sent}
        ids = [text for text in asked.values() if text.isascii() and text.isdigit() and len(text) < 19]
        visible = Question.objects.visible_to(self.user).filter(pk__in=ids).select_related("newest__question")
        newest = {str(question.pk): question.version for question in visible}
        return [
            self._form(prefix, stored.get(prefix) or AssignmentItem(version=newest[asked[prefix]]), self.data)
            for prefix in self._sent
            if prefix in stored or asked[prefix] in newest
        ]

    @cached_property
    def _stored(self) -> list[AssignmentItem]:
        if not self.assignment.pk:
            return []
        dealt = AttemptItem.objects.filter(item=OuterRef("pk"), attempt__member__role=Role.STUDENT)
        items = self.assignment.items.select_related("version__question__newest").annotate(
            is_dealt=Exists(dealt),
            is_visible=Exists(Question.objects.visible_to(self.user).filter(versions=OuterRef("version"))),
        )
        return list(items.defer("version__source", "version__question__newest__source"))

    @property
    def missing(self) -> list[str]:
        """What to call each row that was sent, but whose question is no longer there."""
        if self.data is None:
            return []
        found = {row.prefix for row in self.rows}
        titles = [self.data.get(f"{prefix}-title") for prefix in self._sent if prefix not in found]
        return [f"“{title}”" if title else "A question" for title in titles]

    @cached_property
    def _sent(self) -> list[str]:
        return list(dict.fromkeys(self.data.getlist("row")))[: 2 * MOST_ITEMS] if self.data else []

    def is_valid(self) -> bool:
        if not all([self.picks.is_valid(), *(row.is_valid() for row in self.rows)]):
            return False
        keys = [row.cleaned_data["group_name"] for row in self.rows]
        for key in set(filter(None, keys)):
            self.groups[key].pick = self.picks.cleaned_data[key] or 1
            if self.groups[key].pick > keys.count(key):
                self.picks.add_error(key, f"This group has only {keys.count(key)}.")
        return not self.picks.errors

    def items(self) -> Iterator[AssignmentItem]:
        """The rows as they were sent, unsaved."""
        for position, row in enumerate(self.rows, start=1):
            row.instance.position = position
            row.instance.group = self.groups.get(row.cleaned_data["group_name"])
            yield row.instance

    @cached_property
    def removed(self) -> list[AssignmentItem]:
        asked = self.data.getlist("removed") if self.data else []
        return [item for item in self._stored if f"item{item.pk}" in asked]

    def keep_removed(self) -> None:
        """Put back the rows that turned out to be in students' hands."""
        kept = [item for item in self.removed if item.dealt.exists()]
        self.rows += [self._form(f"item{item.pk}", item, None) for item in kept]
        self.removed = [item for item in self.removed if item not in kept]
