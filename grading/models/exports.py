from django.db import models

from gradeserver.core.workers.leases import Leasable

from .access import CourseRows, InCourse
from .courses import Course, Section


class Export(InCourse, Leasable):
    """A file of marks. It is saved only if it is large enough to be left to a worker."""

    course_path = "course"

    class Layout(models.TextChoices):
        PLAIN = "plain", "Plain, for a spreadsheet"
        CANVAS = "canvas"
        MOODLE = "moodle"
        BLACKBOARD = "blackboard"
        BRIGHTSPACE = "brightspace"

    class FileType(models.TextChoices):
        CSV = "csv", "CSV"
        XLSX = "xlsx", "Excel (xlsx)"

    class State(models.TextChoices):
        PREPARING = "preparing"
        READY = "ready"
        FAILED = "failed"

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="exports")
    layout = models.CharField(max_length=12, choices=Layout, default=Layout.PLAIN)
    file_type = models.CharField(max_length=4, choices=FileType, default=FileType.CSV)
    section = models.ForeignKey(Section, null=True, blank=True, on_delete=models.CASCADE, related_name="+")
    headings = models.JSONField(
        default=dict,
        blank=True,
        help_text="Assignment id -> its column's heading in the LMS, or nothing. Empty for every assignment.",
    )
    created_at = models.DateTimeField(auto_now_add=True)

    state = models.CharField(max_length=10, choices=State, default=State.PREPARING, db_index=True)
    students = models.PositiveIntegerField(default=0)
    written = models.PositiveIntegerField(default=0, help_text="Students so far.")
    # Last, so that SQLite reads the other columns without passing through it.
    content = models.BinaryField(default=b"")

    objects = CourseRows["Export"].as_manager()

    def __str__(self) -> str:
        return f"Marks of {self.course}"
