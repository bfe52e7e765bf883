from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.large_course import LargeCourse, pages, url
from grading.models import Export, Regrade
from grading.regrades.actions import preview_regrade
from grading.reports.exports.exporting import export_marks
from questions.versions.publishing import add_version
from tests.support import specs
from tests.support.school import work


def queries_of(action):
    with CaptureQueriesContext(connection) as queries:
        action()
    return len(queries)


def test_query_counts_stay_flat_as_the_class_grows(db, client):
    large = LargeCourse(students=3, assignments=2, questions=4)
    add_version(large.faulty, specs.product(), large.teacher)
    client.force_login(large.teacher)

    def open_page(address):
        assert client.get(address).status_code == 200

    def counts():
        regrade = preview_regrade(large.assignments[0], large.faulty)
        work()
        assert Regrade.objects.get(pk=regrade.pk).changes.exists()
        addresses = pages(large) | {
            "regrade": url("regrade_change", regrade),
            "regrades": url("regrade_changelist"),
        }
        return {name: queries_of(lambda at=address: open_page(at)) for name, address in addresses.items()} | {
            layout: queries_of(lambda shape=layout: export_marks(Export(course=large.course, layout=shape)))
            for layout in Export.Layout.values
        }

    client.get(pages(large)["a student's data"])  # fills the caches of questions and their variants
    few = counts()
    large.grow_to(15)
    assert large.course.members.students().count() == 15
    assert counts() == few
