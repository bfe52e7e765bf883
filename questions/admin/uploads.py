"""Uploading questions, and the preview that comes before Moodle's are added."""

from typing import Any

from django import forms
from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError

from questions.exchange.files import FOUND_IN_FOLDERS, IMAGES
from questions.exchange.importing import Upload, changes, read_upload, uploaded_files
from questions.exchange.reading import Found
from questions.images.storing import KEEP_UNUSED, store_images
from questions.versions.banks import own_bank
from questions.versions.previewing import preview
from questions.versions.variants.answer_key import key_lines

from .access import BankChoiceForm

SALT = "questions.admin.uploads"
MOST_SAMPLES = 200


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class UploadForm(BankChoiceForm):
    uploads = forms.Field(
        label="Files",
        widget=FilesInput({"accept": ",".join([*FOUND_IN_FOLDERS, ".txt", ".zip", *IMAGES])}),
        help_text="Question files (.yaml) with their images, Moodle XML or GIFT: up to 100 files, or a zip of more. "
        "Moodle's questions are previewed first. A question whose slug is in the bank becomes a new version.",
    )

    def clean_uploads(self) -> Upload:
        if sum(file.size for file in self.cleaned_data["uploads"]) > settings.MAX_UPLOAD_SIZE:
            raise ValidationError(f"Upload at most {settings.MAX_UPLOAD_SIZE // 2**20} MB at once.")
        return read_upload(uploaded_files(self.cleaned_data["uploads"]))


class ConfirmForm(BankChoiceForm):
    """The preview's page carries the questions that it showed, so that just those are added."""

    previewed = forms.CharField(widget=forms.HiddenInput)

    def clean(self) -> None:
        try:
            rows = signing.loads(self.cleaned_data.get("previewed", ""), salt=SALT, max_age=KEEP_UNUSED)
        except signing.BadSignature:
            raise ValidationError("That preview has expired. Upload the files again.") from None
        self.cleaned_data["previewed"] = Upload([Found("", slug, "", source) for slug, source in rows])


def preview_context(upload: Upload, form: BankChoiceForm) -> dict[str, Any]:
    """The images are stored now, so that the page can show them."""
    store_images(image for each in upload.found for image in each.images)
    chosen = form.cleaned_data.get("bank")
    done = changes(chosen or own_bank(form.user), upload.found)
    rows = [
        {"found": each, "change": change, "sample": _sample(each) if index < MOST_SAMPLES else None}
        for index, (each, change) in enumerate(zip(upload.found, done, strict=True))
    ]
    previewed = signing.dumps([(each.slug, each.source) for each in upload.found], salt=SALT, compress=True)
    return {"rows": rows, "skipped": upload.skipped, "bank": chosen, "previewed": previewed}


def _sample(found: Found) -> dict[str, Any] | None:
    if not found.converted:
        return None
    variant = preview(found.source).variant
    return {
        "sheet": variant.sheet,
        "key": key_lines(variant, variant.sheet, variant.key),
        "solution": variant.solution(),
    }
