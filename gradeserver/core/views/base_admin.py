"""The admin class under all of ours: Django's, with pages of its own and without the parts that we don't use."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar, cast

from django.contrib import admin
from django.contrib.admin.utils import lookup_spawns_duplicates
from django.contrib.admin.widgets import RelatedFieldWidgetWrapper
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.db import models
from django.forms import Field
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.text import capfirst

from gradeserver.core.database.searching import matching

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

Row = TypeVar("Row", bound=models.Model)
View = Callable[..., HttpResponse]
PAGE_SIZE = 50
UNSOUND_VALUE = re.compile(r"\x00|[\d_]{19}")


def user_of(request: HttpRequest) -> User:
    """The admin site lets nobody in unsigned."""
    return cast("User", request.user)


def badge(tone: str, text: object) -> str:
    """`tone` is good, warn, bad or empty."""
    return format_html('<span class="badge {}">{}</span>', tone, text)


def page_of(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


class FlagFilter(admin.SimpleListFilter):
    """Leaves out the rows whose `flag` is set, and shows them on request."""

    title, parameter_name = "state", "show"
    flag, usual = "archived", "Current"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(self.flag, self.flag.capitalize())]

    def choices(self, changelist: Any) -> Iterator[Any]:
        unfiltered, *others = super().choices(changelist)
        return iter([{**unfiltered, "display": self.usual}, *others])

    def queryset(self, request: HttpRequest, queryset: models.QuerySet[Any]) -> models.QuerySet[Any]:
        return queryset.filter(**{self.flag: self.value() == self.flag})


class BaseAdmin(admin.ModelAdmin[Row]):
    """`get_queryset` decides what a user sees, and anything else is a 404."""

    actions: Any = None  # the stock bulk delete would go round the use cases
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def pages(self) -> dict[str, tuple[str, View]]:
        """Pages of its own, by name: `{"results": ("<path:object_id>/results/", self.results)}`.

        That one reverses as `admin:grading_assignment_results`.
        """
        return {}

    def page(self, request: HttpRequest, template: str, title: str, **context: Any) -> TemplateResponse:
        """A page whose template extends `core/page.html`."""
        shared = {**self.admin_site.each_context(request), "opts": self.opts, "title": title}
        return TemplateResponse(request, template, shared | context)

    def get_urls(self) -> list[URLPattern]:
        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        own = [
            path(route, self.admin_site.admin_view(view), name=f"{prefix}_{name}")
            for name, (route, view) in self.pages().items()
        ]
        return [*own, *super().get_urls()]

    def is_list(self, request: HttpRequest) -> bool:
        """A list leaves out some records, such as archived ones, whose own pages still open."""
        return bool(request.resolver_match and str(request.resolver_match.url_name).endswith("_changelist"))

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Row:
        record = super().get_object(request, object_id, from_field)
        if record is None:
            raise Http404
        return record

    def get_object_to_change(self, request: HttpRequest, object_id: str) -> Row:
        record = self.get_object(request, object_id)
        if not self.has_change_permission(request, record):
            raise PermissionDenied
        return record

    def has_view_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return True

    def has_delete_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return False

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        title = capfirst(self.opts.verbose_name_plural)
        return super().changelist_view(request, {"title": title, **(extra_context or {})})

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context["adminform"].form.label_suffix = ""  # as on our own forms
        record = context["original"]
        context |= {"title": str(record) if record else f"New {self.opts.verbose_name}", "subtitle": None}
        context["show_save_and_continue"] = False
        context.setdefault("show_save_and_add_another", False)
        return super().render_change_form(request, context, *args, **kwargs)

    def get_search_results(
        self, request: HttpRequest, queryset: models.QuerySet[Row], search_term: str
    ) -> tuple[models.QuerySet[Row], bool]:
        fields = self.get_search_fields(request) if search_term else ()
        may_repeat = any(lookup_spawns_duplicates(self.opts, name) for name in fields)
        return queryset.filter(matching(search_term, fields)), may_repeat

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        """A pattern could keep the database busy for ever, and a NUL or a huge number would fail in it."""
        is_sound = not lookup.endswith("regex") and not UNSOUND_VALUE.search(value)
        return is_sound and super().lookup_allowed(lookup, value, request)

    def formfield_for_dbfield(
        self, db_field: models.Field[Any, Any], request: HttpRequest, **kwargs: Any
    ) -> Field | None:
        """A dropdown, without the popups that add and change what it lists."""
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if field and isinstance(field.widget, RelatedFieldWidgetWrapper):
            field.widget = field.widget.widget
        return field

    # The audit trail and a question's versions are the history. Django's own would keep an erased student's name.

    def history_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        raise Http404

    def log_addition(self, *args: Any, **kwargs: Any) -> Any:
        return None

    log_change = log_deletions = log_addition
