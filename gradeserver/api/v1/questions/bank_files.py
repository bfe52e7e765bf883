"""A bank's questions in and out, as files."""

from dataclasses import asdict
from typing import Any

from django.core.exceptions import ValidationError
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from gradeserver.api.base.fields import Body
from gradeserver.core.views.downloads import download
from questions.exchange.exporting import bank_zip
from questions.exchange.importing import Change, changes, import_found, read_upload, uploaded_files
from questions.exchange.moodle.writing.moodle_xml import (
    MOST_VARIANTS,
    USUAL_VARIANTS,
    MoodleExport,
    export_on_request,
)
from questions.exchange.reading import Skipped

from .questions import Authoring


class ImportedQuestion(TypedDict):
    """`notes` say what differs from the Moodle question. `id` is null in a dry run, unless the bank has its slug."""

    id: str | None
    file: str
    slug: str
    title: str
    change: Change
    notes: tuple[str, ...]


class ImportReport(TypedDict):
    questions: list[ImportedQuestion]
    skipped: list[Skipped]


class ImportSerializer(Body):
    file = serializers.FileField(
        help_text="Moodle XML (.xml), GIFT (.gift or .txt), a question file, or a zip."
    )
    dry_run = serializers.BooleanField(default=False, help_text="Only say what would happen.")


class MoodleExportSerializer(Body):
    variants = serializers.IntegerField(
        default=USUAL_VARIANTS, min_value=1, max_value=MOST_VARIANTS, help_text="The most for each question."
    )


class ImportIntoBank(Authoring):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ImportSerializer, responses=ImportReport)
    def post(self, request: Request, id: int) -> Response:
        """Import a file's questions. A slug that the bank has gets a new version, if it differs."""
        bank = self.find(self.caller.banks())
        if not self.caller.editable_banks().filter(pk=bank.pk).exists():
            raise PermissionDenied("The shipped bank is read-only.")
        body = self.body(ImportSerializer)
        try:
            upload = read_upload(uploaded_files([body["file"]]))
        except ValidationError as error:
            raise serializers.ValidationError({"file": error.messages}) from None
        done = (
            changes(bank, upload.found)
            if body["dry_run"]
            else import_found(bank, upload.found, self.caller.user)
        )
        ids = {slug: str(pk) for slug, pk in bank.questions.values_list("slug", "pk")}
        questions = [
            ImportedQuestion(
                id=ids.get(each.slug),
                file=each.file,
                slug=each.slug,
                title=each.title,
                change=change,
                notes=each.notes,
            )
            for each, change in zip(upload.found, done, strict=True)
        ]
        return Response(ImportReport(questions=questions, skipped=upload.skipped))


class BankZip(Authoring):
    heavy_methods = ("GET",)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, id: int) -> Any:
        """Each question's newest file, with its images."""
        bank = self.find(self.caller.banks())
        return download(*bank_zip(bank))


class BankForMoodle(Authoring):
    heavy_methods, filters = ("GET",), MoodleExportSerializer

    @extend_schema(responses=MoodleExport)
    def get(self, request: Request, id: int) -> Response:
        """Moodle XML with a category of variants for each question, and a list of what Moodle can't carry."""
        bank = self.find(self.caller.banks())
        return Response(asdict(export_on_request(bank, self.query()["variants"])))
