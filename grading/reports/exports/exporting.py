"""Export a course's marks: at once if they are few, and otherwise through a worker."""

import logging
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import DatabaseError, transaction
from django.db.models import Prefetch
from django.utils import timezone
from django.utils.text import slugify

from gradeserver.core.chunking import chunks
from gradeserver.core.errors import RefusedError
from gradeserver.core.workers.leases import lease
from gradeserver.core.workers.queues import wake_after_commit
from grading.models import Course, Export, Membership
from grading.reports.gradebook import Row, class_list, columns_of, rows_for
from grading.scoring.course_total import Column

from .import_keys import ImportKey, has_key, import_key
from .layouts import LAYOUTS, Table
from .spreadsheets import csv_file, xlsx_file

MOST_CELLS_AT_ONCE = 20_000
IDENTITY_CELLS = 8
LONGEST_HEADING = 500
MOST_WAITING = 5  # in one course
MOST_KEPT = 10
MOST_LEASES = 3
LEASE = timedelta(seconds=30)

WRITERS = {Export.FileType.CSV.value: csv_file, Export.FileType.XLSX.value: xlsx_file}
CONTENT_TYPES = {
    Export.FileType.CSV.value: "text/csv; charset=utf-8",
    Export.FileType.XLSX.value: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

logger = logging.getLogger(__name__)


class File(NamedTuple):
    name: str
    content: bytes
    content_type: str


def export_marks(export: Export) -> Export:
    """Make the unsaved export ready at once, or, if it is large, save it for a worker."""
    _check(export)
    export.students = class_list(export.course, section=export.section).count()
    if export.students * (len(_columns(export)) + IDENTITY_CELLS) > MOST_CELLS_AT_ONCE:
        return queue_export(export)
    export.content, export.state = _write(export), Export.State.READY
    return export


def queue_export(export: Export) -> Export:
    """Save the export for a worker, whatever its size."""
    _check(export)
    export.students = class_list(export.course, section=export.section).count()
    with transaction.atomic():
        earlier = Export.objects.filter(course=export.course)
        if earlier.filter(state=Export.State.PREPARING).count() >= MOST_WAITING:
            raise RefusedError("busy", "This course's earlier exports are still being written.")
        export.save()
        Export.objects.filter(
            pk__in=list(earlier.order_by("-pk").values_list("pk", flat=True)[MOST_KEPT:])
        ).delete()
        wake_after_commit("grading.tasks.write_exports")
    return export


def file_of(export: Export) -> File:
    if export.state != Export.State.READY:
        raise RefusedError("not_ready", "This export hasn't been written.")
    stem = slugify(export.course.title)[:60] or "course"
    layout = "" if export.layout == Export.Layout.PLAIN else f"-{export.layout}"
    name = f"{stem}-marks{layout}.{export.file_type}"
    return File(name, bytes(export.content), CONTENT_TYPES[export.file_type])


def import_advice(course: Course, layouts: Sequence[str]) -> list[tuple[str, str, ImportKey | None]]:
    """Each LMS among the layouts, with its name and the column by which it will find the students."""
    students = list(class_list(course)) if any(map(has_key, layouts)) else []
    return [
        (layout, Export.Layout(layout).label, import_key(layout, students) if has_key(layout) else None)
        for layout in layouts
        if layout != Export.Layout.PLAIN
    ]


def write_next() -> bool:
    """Write one waiting export. Returns whether there was one."""
    waiting = Export.objects.filter(state=Export.State.PREPARING)
    leased = lease(waiting.order_by("pk"), count=1, seconds=LEASE.total_seconds())
    for export in waiting.filter(pk__in=leased).select_related("course", "section"):
        _write_saved(export)
    return bool(leased)


def _write_saved(export: Export) -> None:
    row = Export.objects.filter(pk=export.pk, state=Export.State.PREPARING)
    if export.claims > MOST_LEASES:
        row.update(state=Export.State.FAILED)
        return
    try:
        content = _write(export, lambda done: row.update(written=done, claimed_until=timezone.now() + LEASE))
    except DatabaseError:
        raise
    except Exception:
        logger.exception("Export %s failed", export.pk)
        row.update(state=Export.State.FAILED)
    else:
        row.update(state=Export.State.READY, content=content)


def _check(export: Export) -> None:
    export.clean_fields(exclude=["course", "section", "content"])
    if export.layout != Export.Layout.PLAIN and export.file_type != Export.FileType.CSV:
        raise ValidationError({"file_type": f"{export.get_layout_display()} imports only CSV."})
    if export.section and export.section.course_id != export.course_id:
        raise ValidationError({"section": "Choose one of the course's own sections."})
    known = {str(column.assignment.pk) for column in columns_of(export.course)} if export.headings else set()
    if not known >= export.headings.keys():
        raise ValidationError({"headings": "Choose from this course's published, marked assignments."})
    if any(len(heading) > LONGEST_HEADING for heading in export.headings.values()):
        raise ValidationError({"headings": f"A heading can have at most {LONGEST_HEADING} characters."})


def _columns(export: Export) -> list[Column]:
    columns = columns_of(export.course)
    return [each for each in columns if str(each.assignment.pk) in export.headings or not export.headings]


def _write(export: Export, progress: Callable[[int], object] = lambda done: None) -> bytes:
    columns = _columns(export)
    sections = Prefetch("sections", to_attr="in_sections")  # a list: a queryset for each is slow to make

    # Of the whole course, so that every section's file is mapped as the export page says.
    key = import_key(export.layout, list(class_list(export.course))) if has_key(export.layout) else None
    left_out = {member.pk for member in key.left_out} if key else set()

    def rows() -> Iterator[Row]:
        done = 0
        for ids in chunks(class_list(export.course, section=export.section).values_list("pk", flat=True)):
            members = Membership.objects.select_related("user").prefetch_related(sections).in_bulk(ids)
            yield from rows_for(
                columns, kept := [members[pk] for pk in ids if pk in members and pk not in left_out]
            )
            progress(done := done + len(kept))

    return WRITERS[export.file_type](LAYOUTS[export.layout](Table(columns, rows(), export.headings)))
