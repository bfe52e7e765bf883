"""What is drawn for each student: a figure, and some of the options."""

from grading.attempts.answering.answers import as_shown, sheet_for
from grading.regrades.actions import apply_regrade, preview_regrade
from questions.engine import dump_spec
from questions.versions.publishing import add_version
from tests.gradeserver.web.browsing import url
from tests.questions.admin.pages import signed_in
from tests.support.answering import answer, fresh, points
from tests.support.school import work

RUNS = """
slug: runs
title: Runs
loss: 3*(w - 5)^2
weights: {w: 7}
figure: {name: loss_by_step, runs: {timid: 0.01, reckless: 0.35}}
prompt: Two runs.
parts: [{name: p, ask: which_run, run: reckless, prompt: "Which climbs?"}]
"""


def test_the_page_and_the_paper_have_the_students_own_figure(school, client):
    assignment = school.assignment(RUNS)
    [item] = school.start(assignment)
    figure = item.solved.sheet.figure
    page = signed_in(client, school.student).get(url(item)).text
    printing = f"/admin/grading/assignment/{assignment.pk}/print/"
    paper = signed_in(client, school.teacher).post(printing, {"papers": 1}).text
    for html in (page, paper):
        assert figure.svg in html
        assert figure.description in html
        assert "reckless" not in html


def test_a_student_keeps_their_options_through_a_regrade_that_corrects_one(school):
    def source(true):
        options = [{"id": name, "text": f"Claim {name}", "correct": name in true} for name in "abcdefg"]
        part = {"name": "p", "ask": "choice", "multiple": True, "draw": 4, "options": options}
        return dump_spec({"slug": "claims", "title": "Claims", "prompt": "Which are true?", "parts": [part]})

    question = school.question(source("abc"))
    assignment = school.assignment(question)
    [item] = school.start(assignment)
    before = sheet_for(item)
    offered = {option.text[-1] for option in before.parts[0].fields[0].options}
    mended = min(offered - set("abc"))
    answer(item, as_shown(item, {"p": ",".join(offered & set("abc" + mended))}))
    work()
    assert points(item) == 0
    add_version(question, source("abc" + mended), school.teacher.user)
    regrade = preview_regrade(assignment, question)
    work()
    apply_regrade(school.teacher.user, regrade)
    work()
    assert (points(item), sheet_for(fresh(item))) == (10, before)
