"""A list's query string. A filter that several lists have is declared here, so that it means the same in each."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from rest_framework import serializers

from .fields import Id, Username

PAGE_SIZE = 100
LARGEST_PAGE = 1000


class Exact(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options, trim_whitespace=False)


# Each filter: the record that it is about, the lookup from that record, its field, and its description.
SHARED: dict[str, tuple[str, str, type[serializers.Field[Any, Any, Any, Any]], str]] = {
    "course": ("course", "pk", Id, "A course's id."),
    "assignment": ("assignment", "pk", Id, "An assignment's id."),
    "assignment_item": ("assignment_item", "pk", Id, "The id of a question in an assignment."),
    "attempt": ("attempt", "pk", Id, "An attempt's id."),
    "attempt_item": ("attempt_item", "pk", Id, "The id of a question in one student's attempt."),
    "member": ("member", "pk", Id, "A member's id."),
    "student": ("member", "user__folded_username", Username, "A member's username."),
    "student_id": ("member", "student_id", serializers.CharField, "A member's student ID."),
    "member_external_id": ("member", "external_id", Exact, "A member's `external_id`."),
    "section": ("member", "sections", Id, "A section's id."),
    "external_id": ("self", "external_id", Exact, "Your own id for it."),
}


def from_attempt(path: str = "") -> dict[str, str]:
    """The `paths` of rows that reach an attempt by this lookup, such as `attempt__`."""
    member = f"{path}member__"
    return {
        "attempt": path,
        "assignment": f"{path}assignment__",
        "member": member,
        "course": f"{member}course__",
    }


FROM_ATTEMPT_ITEM = from_attempt("item__attempt__") | {
    "attempt_item": "item__",
    "assignment_item": "item__item__",
}


class Filters(serializers.Serializer[Any]):
    """Each field is a filter, and its `source` is the lookup.

    `paths` has the lookup from a row to each record that it belongs to, which brings that record's shared filters.
    `searched` has the fields that the filter `search` looks in.
    """

    paths: ClassVar[Mapping[str, str]] = {}
    searched: ClassVar[Sequence[str]] = ()

    limit = serializers.IntegerField(
        min_value=1, max_value=LARGEST_PAGE, default=PAGE_SIZE, help_text="How many results a page holds."
    )
    cursor = serializers.CharField(required=False, help_text="Comes with `next`.")

    def get_fields(self) -> dict[str, Any]:
        shared = {}
        for name, (record, lookup, field, text) in SHARED.items():
            if record in self.paths:
                source = self.paths[record] + lookup
                shared[name] = field(
                    required=False, source=None if source == name else source, help_text=text
                )
        if self.searched:
            text = "Words to find in its title or names. Accents and case don't matter."
            shared["search"] = serializers.CharField(required=False, help_text=text)
        return shared | super().get_fields()
