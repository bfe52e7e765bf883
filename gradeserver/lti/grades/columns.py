"""The gradebook column of an activity whose launch named none, or whose column was deleted."""

import math
import re
from itertools import islice
from typing import Any, Final

from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.lineitem import LineItem

from gradeserver.core.origins import origin_of
from gradeserver.lti.calls import Connector, calling
from gradeserver.lti.models import Link, LmsCourse
from grading.models import Assignment
from grading.scoring.loading import items_in
from grading.scoring.totals import chosen_items, max_points

from .queueing import move_column

SCORE_SCOPE: Final = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
COLUMNS_SCOPE: Final = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
READ_COLUMNS_SCOPE: Final = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
RESULTS_SCOPE: Final = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
MOST_COLUMNS = 2000
MOST_POINTS = 100


def title_for(text: str) -> str:
    """Moodle would strip “<b and c>” from a name, as a tag."""
    return re.sub(r"<(?=\S)", "< ", text)


def column_for(lms_course: LmsCourse, assignment: Assignment) -> LineItem | None:
    """The column that we ask an LMS for. None for practice, which earns no points."""
    if assignment.is_practice:
        return None
    # An LMS scales each score to its column, so any maximum will do until there are questions.
    points = float(max_points(assignment, chosen_items(items_in(assignment.pk)))) or MOST_POINTS
    if not lms_course.is_canvas:  # Moodle's form takes only a whole number, up to 100
        points = min(math.ceil(points), MOST_POINTS)
    column = LineItem().set_score_maximum(points).set_label(title_for(assignment.title))
    return column.set_resource_id(f"gradeserver-assignment-{assignment.pk}")


def find_column(link: Link, connector: Connector) -> bool:
    """Find or make the link's column, and save its address. Returns whether it has one now."""
    if url := _column_url(link, connector):
        move_column(link, url)
    return bool(url)


def replace_deleted_column(link: Link, connector: Connector) -> bool:
    """After a 404. Returns whether the column has indeed gone. Every total is then due again."""
    url = _column_url(link, connector)
    if url == link.column_url:
        return False
    move_column(link, url)
    return True


def _column_url(link: Link, connector: Connector) -> str:
    lms_course = link.lms_course
    scopes: list[Any] = [
        scope for scope in (COLUMNS_SCOPE, READ_COLUMNS_SCOPE) if scope in lms_course.grade_scopes
    ]
    wanted = link.assignment and column_for(lms_course, link.assignment)
    if not (wanted and scopes and lms_course.columns_url):
        return ""
    service = AssignmentsGradesService(connector, {"scope": scopes[:1], "lineitems": lms_course.columns_url})
    taken = set(lms_course.links.exclude(pk=link.pk).values_list("column_url", flat=True))
    with calling():
        columns = list(islice(service.get_lineitems(), MOST_COLUMNS))
        same = [each for each in columns if each["id"] == link.column_url]
        own = [each for each in columns if link.resource_link_id == each.get("resourceLinkId", False)]
        ours = [each for each in columns if each.get("resourceId") == wanted.get_resource_id()]
        url: str = next((each["id"] for each in same + own + ours if each["id"] not in taken), "")
        # Not for an activity that was only picked: the teacher may never have saved it.
        if not (same or own or ours) and link.resource_link_id and service.can_create_lineitem():
            url = service.create_lineitem(wanted).get_id() or ""
        if url:
            origin_of(url)
    return url
