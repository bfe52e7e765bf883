"""No page asks the database more as an assignment, or a course, grows."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from grading.assignments.extensions import grant_extension
from grading.models import Extension
from tests.gradeserver.web.browsing import url
from tests.support import specs
from tests.support.answering import answer


def count(request, *arguments):
    request(*arguments)  # the first fills each process's caches
    with CaptureQueriesContext(connection) as queries:
        assert request(*arguments).status_code < 400
    return len(queries)


@pytest.mark.parametrize("mode", ["homework", "practice", "exam"])
def test_query_counts_stay_the_same(clock, school, student, mode):
    questions = [school.question(specs.product(f"a*b + {number}")) for number in range(3)]

    def counts(size):
        due_at = clock.now + timedelta(days=1)
        assignment = school.assignment(*(questions * 3)[:size], mode=mode, tries=None, due_at=due_at)
        grant_extension(school.teacher.user, Extension(assignment=assignment, member=school.student, days=1))
        path = f"/assignments/{assignment.pk}/"
        found = {"cover": count(student.get, path)}
        items = school.start(assignment)
        for item in items + items[:1] * size:
            answer(item, {"p": "1"}, graded=False)
        answer(items[0], {"p": "2"})
        pages = {"home": "/", "list": path, "hand in": f"{path}hand-in/", "status": f"{path}status/"}
        pages["course"] = f"/courses/{school.course.pk}/"
        pages |= {
            f"question {page}": url(items[0], page) for page in ("", "?solution", "pending/", "report/")
        }
        found |= {name: count(student.get, page) for name, page in pages.items()}
        return found | {"draft": count(student.post, url(items[0], "draft/"), {"p": "3"})}

    assert counts(1) == counts(9)


def test_a_new_question_page_takes_five_queries(school, student):
    """The session, the user, the item with all that it belongs to, its draft, and the navigator."""
    [item] = school.start(school.assignment())
    assert count(student.get, url(item)) == 5
