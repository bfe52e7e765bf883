import pytest

from grading.attempts.problem_reports import report_problem
from grading.courses.people.erasure import erase_student


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("mark  o'neil got 3 (Mark.ON@example.edu).", "[erased] got 3 ([erased])."),
        ("O'Neil, Mark is moneil, 20417", "[erased] is [erased], [erased]"),
        ("Mark's mark is 204170", "[erased]'s mark is 204170"),
        ("Ann O'Neil agrees", "Ann O'Neil agrees"),
    ],
)
def test_an_erased_student_is_struck_out_of_classmates_reports(school, typed, left):
    school.add_student("ann", given_name="Ann", family_name="O'Neil")
    mark = school.add_student(
        "moneil", given_name="Mark", family_name="O'Neil", email="mark.on@example.edu", student_id="20417"
    )
    report = report_problem(school.start(school.assignment())[0], typed)
    erase_student(school.teacher.user, mark)
    report.refresh_from_db()
    assert report.text == left
