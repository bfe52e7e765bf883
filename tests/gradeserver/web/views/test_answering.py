from datetime import timedelta
from decimal import Decimal

import pytest

from grading.assignments.editing import changing
from grading.assignments.overrides import override
from grading.attempts.answering.answers import sheet_for
from grading.attempts.problem_reports import MOST_OPEN_REPORTS
from grading.models import Course, ProblemReport, Submission
from grading.regrades.actions import apply_regrade, preview_regrade
from questions import engine
from questions.versions.publishing import add_version
from tests.gradeserver.routes.filling import confirm, form_on, sign_in
from tests.gradeserver.web.browsing import box_text, send, url, words
from tests.gradeserver.web.samples import EVERY_BOX, TRACE, TRACE_KEY, TRACE_SLIP
from tests.support import specs
from tests.support.answering import answer, fresh, half_right, right, wrong
from tests.support.school import work


@pytest.fixture
def item(clock, school):
    return school.start(school.assignment(due_at=clock.now + timedelta(days=1)))[0]


def test_a_submission_gets_a_receipt_in_the_courses_zone_and_then_a_verdict(clock, school, client):
    clock.now = clock.now.replace(month=7)  # 09:00 UTC is 10:00 in London's summer
    client.force_login(school.student.user)
    [item] = school.start(school.assignment())
    waiting = words(send(client, item, half_right(item)))
    assert f"Try 1 received 1 Jul 2027, 10:00:00 BST · Receipt {Submission.objects.get().pk}" in waiting
    assert "being marked" in waiting
    assert client.get(url(item, "pending/")).json() == {"pending": True}
    work()
    assert client.get(url(item, "pending/")).json() == {"pending": False}
    marked = words(client.get(url(item)))
    assert "Partly right: 50%" in marked
    assert "Wrong Got a sign the wrong way round" in marked
    assert "2 tries left" in marked


def test_a_resent_form_is_one_submission_but_a_changed_one_is_another(item, student):
    for answers in (wrong(item), wrong(item), right(item), right(item)):
        send(student, item, answers, key="one-page")
    assert [each.answers for each in Submission.objects.order_by("pk")] == [wrong(item), right(item)]


def test_going_back_to_an_earlier_answer_on_an_old_page_says_so_and_keeps_it(item, student, clock):
    for answers in (wrong(item), half_right(item), wrong(item)):
        clock.advance(timedelta(seconds=1))
        reply = send(student, item, answers, key="one-page")
    assert "no new try was used" in words(reply)
    assert box_text(student.get(url(item)), "grad.w") == "w"
    assert fresh(item).tries_used == 2


@pytest.mark.parametrize(
    "text", ["8,315", "9/0", "<b>x</b>", "1" * 30_000, "\x00"], ids=lambda text: repr(text[:9])
)
def test_an_unreadable_answer_costs_no_try_and_stays_in_its_box(item, student, text):
    reply = send(student, item, {"grad.w": "x(wx-y)", "next.w": text})
    assert "No try was used" in words(reply)
    assert box_text(reply, "next.w") == text
    assert "<b>x</b>" not in reply.text
    assert box_text(student.get(url(item)), "grad.w") == "x(wx-y)"
    assert fresh(item).tries_used == 0


def test_a_blank_form_costs_no_try(item, student):
    assert "Every field is blank" in words(send(student, item, {}))
    assert fresh(item).tries_used == 0


def test_the_boxes_hold_the_newer_of_the_draft_and_the_last_try(item, student, clock):
    student.post(url(item, "draft/"), {"next.w": "1"})
    assert box_text(student.get(url(item)), "next.w") == "1"
    clock.advance(timedelta(seconds=1))
    answer(item, {"next.w": "200"})
    assert box_text(student.get(url(item)), "next.w") == "200"
    clock.advance(timedelta(seconds=1))
    student.post(url(item, "draft/"), {"next.w": "3"})
    page = student.get(url(item))
    assert box_text(page, "next.w") == "3"
    assert 'class="verdict edited' in page.text
    assert "Your last try, 200: Wrong" in words(page)


@pytest.mark.parametrize(
    "sent", [{"form-number": "x"}, {"form-shown": "[1]"}, {"form-shown": '{"next.w": 1}'}]
)
def test_a_save_with_damaged_hidden_fields_is_a_400(item, student, sent):
    assert student.post(url(item, "draft/"), {"next.w": "1", **sent}).status_code == 400


def test_an_answer_that_comes_too_late_is_refused_and_still_shown(item, student, clock):
    clock.advance(timedelta(days=2))
    reply = send(student, item, {"next.w": "0.123"}, key="opened-in-time")
    assert reply.status_code == 409
    assert "This has closed" in words(reply)
    assert box_text(reply, "next.w") == "0.123"
    assert not Submission.objects.exists()


def test_answers_sent_after_the_login_lapsed_are_submitted_after_signing_in(item, student):
    form = form_on(student.get(url(item)), "self::*[@id='answers']")
    student.logout()
    held = form.send(student, form.values | {"grad.w": "x(wx - y)", "next.w": "0.7"})
    waiting = student.get(sign_in(student, "student", held.url).url)
    assert "x(wx - y)" in words(waiting)
    assert not Submission.objects.exists()
    confirm(waiting)
    assert Submission.objects.get().answers["next.w"] == "0.7"


@pytest.mark.parametrize(
    "onward", ["https://elsewhere.test/", "//elsewhere.test/", "/\\elsewhere.test", "home"]
)
def test_saving_leads_only_to_our_own_pages(item, student, onward):
    assert student.post(url(item), {"next.w": "1", "form-go": onward}).url == url(item)


def test_a_slip_in_a_trace_costs_one_cell_and_is_plotted(school, student):
    [item] = school.start(school.assignment(TRACE))
    answer(item, TRACE_SLIP)
    page = student.get(url(item))
    assert "Partly right: 75%" in words(page)
    assert page.text.count('class="badge info">Carried forward') == 2
    # 7.5(7.685 - 10.1)² + 1.425
    assert '<th scope="row">1</th><td>7.685</td><td>45.1667</td>' in page.text
    answer(item, TRACE_KEY)
    assert "Earlier tries 75% · Try 1" in words(student.get(url(item)))


@pytest.mark.parametrize(("typed", "is_rough"), [("8.6", True), ("8.58", True), ("9", False), ("8.5", False)])
def test_an_answer_with_too_few_places_is_told_so(school, student, typed, is_rough):
    [item] = school.start(school.assignment(TRACE))
    answer(item, TRACE_KEY | {"run.2.w": typed})  # 8.58275, which is asked for to 3 places
    page = words(student.get(url(item)))
    assert "Partly right: 75%" in page
    assert ("rounded too far" in page) == is_rough


def test_an_archived_course_offers_no_tries(school, student):
    homework = school.assignment(TRACE)
    answer(school.start(homework)[0], TRACE_SLIP)
    assert "So far 7.5 / 10 Two updates on a line fit 2 tries left" in words(
        student.get(f"/assignments/{homework.pk}/")
    )
    Course.objects.update(archived=True)
    assert "Total 7.5 / 10 Two updates on a line fit 7.5" in words(
        student.get(f"/assignments/{homework.pk}/")
    )


def test_a_plot_promises_only_what_it_shows(school, student):
    bowl = "title: A bowl\nprompt: Go.\nloss: w^2\nweights: {w: 4}\noptimizer: {name: gd, lr: 0.1}\n"
    after = "{name: after, ask: number, prompt: Find the loss., answer: L(next.w)}"
    asks_loss = bowl + "slug: step\nparts: [{name: next, ask: update}, " + after + "]"
    asks_no_step = bowl + "slug: fate\nparts: [{name: fate, ask: behaviour}]"
    step, fate = school.start(school.assignment(asks_loss, asks_no_step))
    answer(step, {"next.w": "4.8"})
    page = student.get(url(step))
    assert "Your steps on the loss" in words(page)
    assert '<th scope="col">w</th></tr>' in page.text
    assert '<th scope="row">1</th><td>4.8</td></tr>' in page.text
    answer(fate, {"fate": "converges"})
    assert "The steps on the loss" in words(student.get(url(fate)))


@pytest.mark.parametrize("step", ["10^300", "-10^1000", "8", "1e-300"])
def test_a_wild_step_still_gives_a_sound_page(school, student, step):
    [item] = school.start(school.assignment(TRACE))
    answer(item, {"run.1.w": step, "run.2.w": step})
    source = student.get(url(item)).text
    picture = source[source.index("<svg") : source.rindex("</svg>")]
    assert "nan" not in picture
    assert "inf" not in picture


def test_a_fault_in_the_plot_leaves_the_question_answerable(item, student, monkeypatch):
    answer(item, wrong(item))
    monkeypatch.setattr(engine.Variant, "plot", lambda *arguments: 1 / 0)
    page = student.get(url(item)).text
    assert 'id="submit"' in page
    assert "<svg" not in page


def test_ticked_options_and_lines_come_back_as_they_were_sent(school, student):
    [item] = school.start(school.assignment(EVERY_BOX))
    [options] = [
        field.options for part in sheet_for(item).parts for field in part.fields if field.name == "facts"
    ]
    picked = [option.id for option in options if "minima" not in option.text]
    send(student, item, {"facts": picked, "work.w1": "d/dw1(w1^2)\r\n2w1", "why": "</textarea>"})
    work()
    stored = Submission.objects.get()
    assert (set(stored.answers["facts"].split(",")), stored.answers["work.w1"]) == (
        {"convex", "zigzag"},
        "d/dw1(w1^2)\n2w1",
    )
    page = student.get(url(item))
    assert all(f'value="{each}" checked' in page.text for each in picked)
    assert "&lt;/textarea&gt;" in page.text
    assert 'class="verdict edited' not in page.text
    assert "Your teacher will mark this" in words(page)


def test_a_report_reaches_the_teacher_once_with_the_exact_variant(item, student):
    for _ in range(2):
        reply = student.post(url(item, "report/"), {"text": "The rate is missing\x00"}, follow=True)
    assert "Your teacher has your report" in words(reply)
    assert ProblemReport.objects.get().item.variant == item.variant


def test_reports_are_limited_in_length_and_number(item, student):
    assert "at most 2,000 characters" in words(student.post(url(item, "report/"), {"text": "x" * 2001}))
    assert "Say what the problem is" in words(student.post(url(item, "report/"), {"text": " "}))
    for number in range(MOST_OPEN_REPORTS + 1):
        reply = student.post(url(item, "report/"), {"text": f"Report {number}"})
    assert "still to read" in words(reply)
    assert ProblemReport.objects.count() == MOST_OPEN_REPORTS


def test_a_student_is_told_of_a_regrade(school, student):
    question = school.question(specs.product("a*b + 1"))
    assignment = school.assignment(question)
    [item] = school.start(assignment)
    answer(item, {"p": str(int(item.variant.parameters["a"]) * int(item.variant.parameters["b"]))})
    add_version(question, specs.product(), school.teacher.user)
    regrade = preview_regrade(assignment, question)
    work()
    apply_regrade(school.teacher.user, regrade)
    work()
    assert "Try 1 was regraded: it went from 0% to 100%" in words(student.get(url(item)))
    assert "Regraded. 10 / 10" in words(student.get(f"/assignments/{assignment.pk}/"))
    assert "Mark reviewed 10 / 10" in words(student.get("/"))


def test_a_student_is_told_of_an_override_but_not_the_staffs_reason(item, school, student):
    assignment = item.attempt.assignment
    override(school.teacher.user, assignment, school.student, Decimal(0), "A private note", item.item)
    page, overview = words(student.get(url(item))), words(student.get(f"/assignments/{assignment.pk}/"))
    assert "Your teacher set your mark for this question to 0 / 10" in page
    assert "Your teacher set this mark" in overview
    assert "private" not in page + overview
    override(school.teacher.user, assignment, school.student, None, "Withdrawn", item.item)
    assert "Your teacher set" not in words(student.get(url(item)))


@pytest.mark.parametrize(
    ("repair", "told"), [("dropped", "dropped this question"), ("full_marks", "full marks for this")]
)
def test_a_student_is_told_of_a_repair(item, school, student, repair, told):
    assignment = item.attempt.assignment
    with changing(school.teacher.user, assignment):
        assignment.items.update(repair=repair)
    assert told in words(student.get(url(item)))
    assert told in words(student.get(f"/assignments/{assignment.pk}/"))
