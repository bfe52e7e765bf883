from fractions import Fraction

from grading.attempts.lifecycle import hand_in
from grading.courses.people.erasure import erase_student
from grading.models import SlipRound
from tests.gradeserver.web.browsing import words
from tests.support import specs
from tests.support.answering import answer, fresh, half_right, points, right


def slips(school):
    return f"/courses/{school.course.pk}/slips/"


def practise(school, student, answers, code="ascent"):
    address = student.post(slips(school), {"code": code}).url
    round = SlipRound.objects.latest("pk")
    return student.post(address, answers(round), follow=True)


def slipped(school):
    [item] = school.start(school.assignment())
    answer(item, half_right(item))
    return item


def test_a_slip_is_mended_by_avoiding_it_twice_running(school, student):
    item = slipped(school)
    assert "Practise your slips" in words(student.get("/"))
    assert "To mend Got a sign the wrong way round" in words(student.get(slips(school)))

    assert "You avoided the slip" in words(practise(school, student, right))
    assert "Got a sign the wrong way round" in words(practise(school, student, half_right))
    assert "You avoided the slip" in words(practise(school, student, right))
    assert "Mended." in words(practise(school, student, right))
    assert "Nothing just now. Mended Got a sign" in words(student.get(slips(school)))
    assert points(item) == 5

    variants = [round.variant for round in SlipRound.objects.all()]
    assert len(set(variants)) == 4
    assert all(variant.practice for variant in variants)
    answer(item, {"next.w": half_right(item)["next.w"]})
    assert "To mend Got a sign" in words(student.get(slips(school)))


def test_only_the_first_readable_answer_counts(school, student):
    slipped(school)
    address = student.post(slips(school), {"code": "ascent"}).url
    assert student.post(slips(school), {"code": "ascent"}).url == address
    round = SlipRound.objects.get()
    assert "can't be read" in words(student.post(address, {"next.w": "1 +"}))
    assert "Fill in every box" in words(student.post(address, {"next.w": ""}))
    student.post(address, half_right(round))
    assert "Not right yet" in words(student.post(address, right(round), follow=True))


def test_practice_neither_asks_nor_shows_a_key_that_counts_for_marks(school, student):
    [item] = school.start(school.assignment())
    w, x, y, eta = (Fraction(item.variant.parameters[name]) for name in ("w0", "x", "y", "eta"))
    graded = answer(item, {"grad.w": "wx-y", "next.w": str(w - eta * (w * x - y))})
    code = graded.grades.get().results["grad.w"].mistakes[0]

    page = practise(school, student, right, code)
    assert SlipRound.objects.get().answers.keys() == {"next.w"}
    assert "grad.w" not in page.text
    assert "Worked solution" not in page.text


def test_hidden_verdicts_list_no_slips_and_an_exam_closes_practice(school, student):
    question = school.question(specs.UPDATE)
    [item] = school.start(school.assignment(question, mode="exam"))
    answer(item, half_right(item))
    assert student.get(slips(school)).status_code == 409
    hand_in(fresh(item).attempt)
    assert "Nothing just now" in words(student.get(slips(school)))
    assert student.post(slips(school), {"code": "ascent"}).status_code == 409

    [item] = school.start(school.assignment(question))
    answer(item, half_right(item))
    address = student.post(slips(school), {"code": "ascent"}).url
    school.start(school.assignment(question, mode="exam"))
    assert student.get(address).status_code == 409


def test_erasing_a_student_takes_their_practice(school, student):
    slipped(school)
    practise(school, student, right)
    erase_student(school.teacher.user, school.student)
    assert not SlipRound.objects.exists()


def test_an_archived_course_takes_no_more_practice(school, student):
    slipped(school)
    address = student.post(slips(school), {"code": "ascent"}).url
    round = SlipRound.objects.get()
    school.course.archived = True
    school.course.save()

    for refused in student.post(address, right(round)), student.post(slips(school), {"code": "ascent"}):
        assert refused.status_code == 409
        assert "This course is archived" in words(refused)
    assert SlipRound.objects.get().answered_at is None
    assert "Got a sign the wrong way round" in words(student.get(slips(school)))
