import re
import shutil
import subprocess

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from grading.admin.assignments import printing
from grading.assignments.printing import papers_for
from grading.attempts.answering.answers import sheet_for
from grading.models import Attempt
from tests.questions.admin.pages import signed_in
from tests.support import specs


def test_a_paper_is_what_its_student_later_gets_online_and_starts_no_clock(school):
    exam = school.assignment(specs.product(), specs.CHOICE, specs.EXPLAIN, mode="exam", time_limit=30)
    [paper] = papers_for(exam, [school.student])
    assert Attempt.objects.get().started_at is None
    assert [each.sheet for each in paper.questions] == [sheet_for(each) for each in school.start(exam)]


def test_the_key_has_each_student_s_own_numbers_and_letters(school):
    assignment = school.assignment(specs.product(), specs.CHOICE)
    letters = set()
    for paper in papers_for(assignment, [school.add_student(f"sample{n}") for n in range(20)]):
        product, choice = paper.questions
        a, b = map(int, product.sheet.parameters.values())
        assert product.key[0].text == f"${a * b}$ (accept ${a * b - 1}.995$ to ${a * b}.005$)"
        shown = [option.text for option in choice.sheet.parts[0].fields[0].options]
        letters.add(letter := "ABC"[shown.index("Against the gradient")])
        assert choice.key[0].text == f"**{letter}.** Against the gradient"
    assert len(letters) > 1


def test_a_class_is_printed_in_batches_and_a_paper_holds_no_key(client, school, monkeypatch):
    monkeypatch.setattr(printing, "MOST_PAPERS_AT_ONCE", 2)
    school.add_student("last", family_name="<b>Zed</b>")
    url = f"/admin/grading/assignment/{school.assignment(specs.CHOICE).pk}/print/"
    teacher = signed_in(client, school.teacher)
    assert re.findall(r'name="papers" value="(\w+)"', teacher.get(url).text) == ["sample", "1", "2"]
    teacher.post(url, {"papers": "sample"})
    assert not Attempt.objects.filter(member__role="student").exists()
    papers, key = (teacher.post(url, {kind: 2}).text for kind in ("papers", "key"))
    assert (papers.count("<article"), "&lt;b&gt;Zed" in papers) == (1, True)
    assert ('class="key"' in papers, 'class="key"' in key) == (False, True)


def test_a_networks_key_has_its_computation_graph_and_its_paper_doesnt(client, school):
    spec = specs.product().replace('ask: number, answer: "a*b"', "ask: backprop")
    assignment = school.assignment(spec + "weights: {w: 1}\ndefine: {z: a*w}\nloss: (z + b)^2\n")
    url, teacher = f"/admin/grading/assignment/{assignment.pk}/print/", signed_in(client, school.teacher)
    pages = [teacher.post(url, {kind: "sample"}).text for kind in ("papers", "key")]
    assert ['aria-label="Computation graph. w leads to z' in page for page in pages] == [False, True]


def test_printing_again_takes_no_more_queries_for_more_students(client, school):
    url = f"/admin/grading/assignment/{school.assignment(specs.CHOICE, specs.EXPLAIN).pk}/print/"
    teacher = signed_in(client, school.teacher)

    def queries():
        teacher.post(url, {"papers": 1})
        with CaptureQueriesContext(connection) as captured:
            teacher.post(url, {"key": 1})
        return len(captured)

    few = queries()
    for number in range(5):
        school.add_student(f"sample{number}")
    assert queries() == few


def test_every_printed_page_has_its_students_name_and_its_number_in_their_paper(school, open_page, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("poppler-utils is not installed")
    school.add_student("third")
    assignment = school.assignment(*[school.question(specs.UPDATE)] * 7)
    page = open_page("teacher")
    page.goto(f"/admin/grading/assignment/{assignment.pk}/print/")
    page.click("[name=papers][value='1']")
    page.locator(".paper:nth-of-type(3) .katex").first.wait_for()
    page.wait_for_load_state()
    page.pdf(path=tmp_path / "papers.pdf", format="A4")

    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "papers.pdf", "-"], text=True)
    sheets = [re.findall(r"\S.*", sheet) for sheet in text.split("\f")[:-1]]
    length = len(sheets) // 3
    assert length > 1
    assert [(lines[1], lines[-1]) for lines in sheets] == [
        (name, f"Page {n + 1}") for name in ("classmate", "student", "third") for n in range(length)
    ]
