from django.db.models import Exists, OuterRef, Q

from gradeserver.core.workers.queues import background_task
from questions.versions.variants.figures import draw_next
from questions.versions.variants.preparing import prepare_next

from .attempts import lifecycle
from .models import AssignmentItem
from .regrades import key_checks, worker
from .reports.exports import exporting
from .scoring import stored_totals
from .scoring.marking import grader

_IS_ASSIGNED = Q(Exists(AssignmentItem.objects.filter(version=OuterRef("pk"))))


@background_task("live")
def grade_submissions() -> bool:
    return grader.grade_new()


@background_task("live")
def grade_abandoned() -> bool:
    return grader.grade_abandoned()


@background_task("live")
def hand_in_timed_out() -> bool:
    return lifecycle.hand_in_timed_out()


@background_task("bulk")
def follow_releases() -> bool:
    return stored_totals.follow_releases()


@background_task("bulk")
def prepare_assigned_versions() -> bool:
    """A class may be waiting for these, so they get turns of their own and don't queue behind a whole bank."""
    return prepare_next(_IS_ASSIGNED)


@background_task("bulk")
def draw_figures() -> bool:
    """A shipped question's are drawn once it is assigned, since most sites use few of them."""
    return draw_next(Q(question__bank__shipped=False) | _IS_ASSIGNED)


@background_task("bulk")
def walk_regrades() -> bool:
    return worker.walk_next()


@background_task("bulk")
def check_keys() -> bool:
    return key_checks.check_next()


@background_task("bulk")
def write_exports() -> bool:
    return exporting.write_next()
