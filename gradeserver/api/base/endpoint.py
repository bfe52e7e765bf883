"""The views that every call is built on."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from django.conf import settings
from django.db import models
from django.http import Http404
from rest_framework.exceptions import PermissionDenied, ValidationError
from rest_framework.generics import GenericAPIView, get_object_or_404
from rest_framework.mixins import ListModelMixin
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer, Serializer

from gradeserver.api.access.caller import Caller
from gradeserver.api.models import Scope
from gradeserver.core.database.searching import matching
from grading.models.access import Record

from .errors.errors import LengthRequiredError, TooLargeError
from .fields import refuse_unknown
from .filters import Filters
from .idempotency import key_of, reply_once
from .pagination import Pages

ANY_SCOPE = tuple(Scope)
Row = TypeVar("Row", bound=models.Model)


class Endpoint(GenericAPIView[Any]):
    """A token needs one of `reads` to GET, and one of `writes` for anything else."""

    reads: tuple[Scope, ...] = (Scope.READ, Scope.MANAGE)
    writes: tuple[Scope, ...] = (Scope.MANAGE,)
    heavy_methods: tuple[str, ...] = ()  # they run the engine or read a file, so have a lower rate limit
    filters: type[Serializer[Any]] = Serializer  # the query string of a GET. No other method takes one
    post_has_body = True
    keeps_own_keys = False  # whether its POST deals with `Idempotency-Key` itself
    record: models.Model | None = None  # the one that the path names, once it is found

    @property
    def caller(self) -> Caller:
        return cast(Caller, self.request.auth)

    @classmethod
    def scopes_for(cls, method: str | None) -> tuple[Scope, ...]:
        return cls.reads if method in ("GET", "HEAD") else cls.writes

    def check_permissions(self, request: Request) -> None:
        self.caller.require(*self.scopes_for(request.method))

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if not length and "HTTP_TRANSFER_ENCODING" in request.META:  # Django would read it as empty
            raise LengthRequiredError
        is_upload = request.content_type.startswith("multipart/")
        limit = settings.MAX_UPLOAD_SIZE if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if length.isdecimal() and int(length) > limit:
            raise TooLargeError(limit)
        self._refuse_unknown(request)
        if request.method == "POST" and hasattr(self, "post") and not self.keeps_own_keys and key_of(request):
            post = self.post  # DRF looks the handler up after this method
            self.post: Callable[..., Response] = lambda request, **path: reply_once(
                request, lambda: post(request, **path)
            )

    def _refuse_unknown(self, request: Request) -> None:
        """Here, for the calls that would never look. A body's serializer refuses the rest."""
        if sent := request.query_params:
            refuse_unknown(
                sent, self.filters().fields if request.method in SAFE_METHODS else (), "query parameter"
            )
            if repeated := [name for name, values in sent.lists() if len(values) > 1]:
                raise ValidationError(dict.fromkeys(repeated, "Give it only once."))
        has_none = request.method == "DELETE" or (request.method == "POST" and not self.post_has_body)
        if has_none:
            refuse_unknown(request.data, ())

    def body(self, serializer: type[BaseSerializer[Any]] | None = None) -> dict[str, Any]:
        return self._checked(serializer or self.get_serializer_class(), self.request.data)

    def query(self) -> dict[str, Any]:
        # As a plain dict: in a form, DRF reads a missing boolean as false.
        return self._checked(self.filters, self.request.query_params.dict())

    def reply(self, record: object, status: int = 200) -> Response:
        return Response(self.get_serializer(record).data, status)

    def find(self, rows: models.QuerySet[Row]) -> Row:
        """The one that the path names."""
        self.record = record = get_object_or_404(rows, pk=self.kwargs["id"])
        return record

    def to_view(self, model: type[Record]) -> Record:
        return self.find(self.caller.staffed(model))

    def to_change(self, model: type[Record]) -> Record:
        record = self.to_view(model)
        if not self.caller.taught(model).filter(pk=record.pk).exists():
            raise PermissionDenied("Only a teacher of the course can do this.")
        return record

    def _checked(self, serializer: type[BaseSerializer[Any]], data: Any) -> dict[str, Any]:
        is_change = self.request.method == "PATCH"
        checked = serializer(
            self.record if is_change else None,
            data=data,
            partial=is_change,
            context={"request": self.request},
        )
        checked.is_valid(raise_exception=True)
        return dict(checked.validated_data)


class Listing(ListModelMixin, Endpoint):
    """GET gives a page of `get_queryset`, filtered."""

    pagination_class = Pages
    filters: type[Filters] = Filters

    def get(self, request: Request, **path: int) -> Response:
        rows, lookups = self.get_queryset(), self.query()
        lookups.pop("cursor", None)
        rows = rows.filter(matching(lookups.pop("search", ""), self.filters.searched))
        pages = Pages()
        pages.page_size = lookups.pop("limit")
        page = pages.paginate_queryset(self.narrow(rows, lookups), request) or []
        return pages.get_paginated_response(self.present(page))

    def narrow(self, rows: models.QuerySet[Any], lookups: dict[str, Any]) -> models.QuerySet[Any]:
        return rows.filter(**lookups)

    def present(self, page: Sequence[Any]) -> Any:
        return self.get_serializer(page, many=True).data


def found(row: Row | None) -> Row:
    if row is None:
        raise Http404
    return row
