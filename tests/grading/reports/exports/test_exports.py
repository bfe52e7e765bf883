import csv
import io
from decimal import Decimal

import pytest
from openpyxl import load_workbook

from grading.assignments.overrides import excuse, override
from grading.models import Attempt, Export, ItemGroup, Section
from grading.regrades.repairs import repair_item
from grading.reports.exports import exporting
from tests.support import specs
from tests.support.answering import choose
from tests.support.school import work


@pytest.fixture
def quiz(school):
    """In the order of the file: not started, zero, excused, and a negative mark."""
    quiz = school.assignment(specs.CHOICE, title="Quiz", negative_marking=True, tries=1)
    school.start(quiz)
    away = school.add_student("away", given_name="=1+1", family_name="-Sample")
    excuse(school.teacher.user, quiz, away)
    ids = {
        "canvas_id": "71",
        "canvas_login": "jose@uni",
        "blackboard_username": "bb1",
        "brightspace_username": "b1",
    }
    jose = school.add_student(
        "jose",
        given_name="José",
        family_name="Sample",
        email="j@example.org",
        student_id="00123",
        lms_ids=ids,
    )
    Section.objects.create(course=school.course, name="Lab A").members.add(jose)
    choose(school.start(quiz, jose)[0], "zero")
    school.start(quiz, school.teacher)
    return quiz


def download(teacher, quiz, layout="plain", file_type="csv", **data):
    data = {"layout": layout, "file_type": file_type, f"include_{quiz.pk}": "on", **data}
    return teacher.post("attempt_export", quiz.course, **data)


def lines(response):
    return list(csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def test_a_plain_csv_keeps_blank_zero_and_excused_apart_and_formulas_harmless(teacher, quiz):
    response = download(teacher, quiz)
    assert "machine-learning-marks.csv" in response["Content-Disposition"]
    assert lines(response) == [
        [
            *["Family name", "Given name", "Username", "Email", "Student ID", "Sections"],
            "Quiz (out of 10)",
            "Total",
            "Out of",
        ],
        ["", "", "classmate", "", "", "", "", "", "10"],
        ["", "", "student", "", "", "", "0", "0", "10"],
        ["'-Sample", "'=1+1", "away", "", "", "", "excused", "", "0"],
        ["Sample", "José", "jose", "j@example.org", "00123", "Lab A", "-3.3333", "-3.3333", "10"],
    ]


def test_in_xlsx_names_and_ids_are_text_and_marks_are_numbers(teacher, quiz):
    sheet = load_workbook(io.BytesIO(download(teacher, quiz, file_type="xlsx").getvalue())).active
    assert [cell.value for cell in sheet["G"]] == ["Quiz (out of 10)", None, 0, "excused", -3.3333]
    assert [(cell.value, cell.data_type) for cell in (sheet["B4"], sheet["E5"])] == [
        ("=1+1", "s"),
        ("00123", "s"),
    ]


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        (
            "canvas",
            """Student,ID,SIS User ID,SIS Login ID,Section,Quiz
Points Possible,,,,,10
classmate,,,classmate,,
student,,,student,,0
"'-Sample, =1+1",,,away,,EX
"Sample, José",71,00123,jose@uni,Lab A,-3.3333""",
        ),
        (
            "moodle",
            """First name,Last name,ID number,Email address,Username,Quiz,Excused from
,,,,classmate,,
,,,,student,0,
'=1+1,'-Sample,,,away,,Quiz
José,Sample,00123,j@example.org,jose,0,""",
        ),
        (
            "blackboard",
            """Last Name,First Name,Username,Student ID,Quiz [Total Pts: 10 Score],Excused from
,,classmate,,,
,,student,,0,
'-Sample,'=1+1,away,,,Quiz
Sample,José,bb1,00123,-3.3333,""",
        ),
        (
            "brightspace",
            """OrgDefinedId,Username,Quiz Points Grade,Excused from Text Grade,End-of-Line Indicator
,#classmate,,,#
,#student,0,,#
,#away,,Quiz,#
#00123,#b1,-3.3333,,#""",
        ),
    ],
)
def test_each_lms_gets_the_shape_that_it_imports(teacher, quiz, layout, expected):
    assert (
        download(teacher, quiz, layout).getvalue().decode("utf-8-sig").splitlines() == expected.splitlines()
    )


@pytest.mark.parametrize("layout", ["canvas", "moodle", "blackboard", "brightspace"])
def test_no_lms_gets_a_made_up_username_or_a_workbook(school, teacher, quiz, layout):
    school.add_student("lms-0123456789ab", given_name="Kim", student_id="7")
    assert "lms-" not in download(teacher, quiz, layout).getvalue().decode()
    assert "imports only CSV" in download(teacher, quiz, layout, "xlsx").text


@pytest.mark.parametrize(
    ("details", "key"),
    [
        (lambda n: {"email": f"s{n}@example.org", "student_id": "same"}, "Email address"),
        (lambda n: {"email": "same@example.org", "student_id": str(n)}, "ID number"),
        (lambda n: {"lms_ids": {"moodle_username": f"s{n}@example.org"}}, "Username"),
    ],
)
def test_moodle_gets_only_rows_that_it_can_place_and_the_page_says_how(school, teacher, details, key):
    quiz = school.assignment(specs.CHOICE)
    school.course.members.students().update(dropped=True)
    for number in range(2):
        # Written directly: a shared ID is refused, but a class list stored by 0.1.0 may hold one.
        member = school.add_student(f"lms-{number:012}")
        school.course.members.filter(pk=member.pk).update(**details(number))
    school.add_student("lms-0123456789ab", given_name="Kim", family_name="Unknown")
    header, *rows = lines(download(teacher, quiz, "moodle"))
    assert len(rows) == len({row[header.index(key)] for row in rows} - {""}) == 2
    advice = teacher.get("attempt_export", school.course).text.split("Importing into ")[2]
    assert f"to <strong>{key}</strong>" in advice
    assert "1 student left out" in advice
    assert "Kim Unknown" in advice


@pytest.mark.parametrize(
    ("out_of", "points", "heading", "expected"),
    [(10, 12, "", ("Quiz", "10")), (150, 120, "", ("Quiz (%)", "80")), (150, 120, "Exam", ("Exam", "120"))],
)
def test_moodle_gets_no_mark_above_its_columns_maximum(school, teacher, out_of, points, heading, expected):
    quiz = school.assignment(specs.CHOICE, title="Quiz", points=out_of)
    override(school.teacher.user, quiz, school.student, Decimal(points), "A reason", beyond_limits=True)
    header, _, row = lines(download(teacher, quiz, "moodle", **{f"heading_{quiz.pk}": heading}))
    assert (header[-1], row[-1]) == expected


@pytest.mark.parametrize(
    ("title", "heading", "expected"),
    [
        ("Final Score", "", "Final-Score"),
        ("Your Current Points so far", "", "Your Current-Points so far"),
        ("Quiz", "Final Grade (301)", "Final-Grade (301)"),
        ("Quiz (2)", "", "Quiz [2]"),
        ("Section", "", "Section #2"),
    ],
)
def test_canvas_gets_no_heading_that_it_would_drop_or_misread(school, teacher, title, heading, expected):
    quiz = school.assignment(specs.CHOICE, title=title)
    assert lines(download(teacher, quiz, "canvas", **{f"heading_{quiz.pk}": heading}))[0][5:] == [expected]


def test_a_heading_from_the_lms_is_kept_and_equal_titles_are_told_apart(school, teacher, quiz):
    twin, heading = school.assignment(title="Quiz"), "Week 1 [Total Pts: 10 Score] |6617"
    chosen = {f"heading_{quiz.pk}": heading, f"include_{twin.pk}": "on", "section": Section.objects.get().pk}
    header, *rows = lines(download(teacher, quiz, "blackboard", **chosen))
    assert header[4:6] == [heading, "Quiz #2 [Total Pts: 10 Score]"]
    assert [row[2] for row in rows] == ["bb1"]


def test_full_marks_stay_full_whether_or_not_a_dropped_question_was_dealt(school, teacher):
    quiz = school.assignment(*[school.question(specs.CHOICE)] * 3)
    always, dropped, other = quiz.items.all()
    quiz.items.exclude(pk=always.pk).update(group=ItemGroup.objects.create(assignment=quiz, name="Either"))
    for member, item in [(school.classmate, dropped), (school.student, other)]:
        attempt = Attempt.objects.create(assignment=quiz, member=member)
        attempt.items.create(item=item, variant=item.version.variants.first())
        for dealt in school.start(quiz, member):
            choose(dealt, "right")
    repair_item(school.teacher.user, dropped, "dropped")

    _, possible, *rows = lines(download(teacher, quiz, "canvas"))
    assert [row[-1] for row in rows] == [possible[-1]] * 2
    _, *rows = lines(download(teacher, quiz))
    assert [(row[6], row[-1]) for row in rows] == [("10", "10"), ("20", "20")]


def test_a_large_export_is_written_by_a_worker_with_progress(teacher, quiz, monkeypatch):
    at_once = download(teacher, quiz).getvalue()
    monkeypatch.setattr(exporting, "MOST_CELLS_AT_ONCE", 10)

    assert "Written 0 of 4 students" in download(teacher, quiz).text

    export = Export.objects.get()
    assert (export.state, export.written) == ("ready", 4)
    assert teacher.get("export_download", export).getvalue() == at_once


def test_an_export_that_fails_says_so_and_is_not_tried_for_ever(school, teacher, monkeypatch):
    monkeypatch.setitem(exporting.WRITERS, "csv", lambda rows: 1 / 0)
    export = exporting.queue_export(Export(course=school.course))
    work()
    assert "The export failed" in teacher.get("export_download", export).text


def test_only_the_latest_exports_are_kept(school):
    for _ in range(exporting.MOST_KEPT + 1):
        newest = exporting.queue_export(Export(course=school.course))
        work()
    assert Export.objects.count() == exporting.MOST_KEPT
    assert Export.objects.last() == newest
