from grading.models import AttemptItem
from tests.gradeserver.web.browsing import send, url, words
from tests.support.answering import half_right, points, right
from tests.support.school import work


def test_a_student_out_of_tries_reads_the_solution_and_tries_new_numbers(school, student):
    [first] = school.start(school.assignment(tries=1, fresh_numbers=True))
    assert "Try again with new numbers" not in words(student.get(url(first)))
    send(student, first, half_right(first))
    work()
    assert "Try again with new numbers 2 more goes." in words(student.get(url(first)))

    page = student.post(url(first, "fresh-numbers/"), follow=True)
    second = AttemptItem.objects.latest("pk")
    assert "Question 1 of 1" in words(page)
    assert "This keeps the mark that it had before" in words(page)
    assert 'name="grad.w"' not in page.text
    assert student.post(url(first, "fresh-numbers/")).url == url(second)

    send(student, second, {"next.w": right(second)["next.w"], "form-enter": "Enter"})
    work()
    assert "Correct: full marks." in words(student.get(url(second)))
    assert points(second) == 10
    earlier = student.get(url(first, "?solution"))
    assert "These are your earlier numbers" in words(earlier)
    assert "Worked solution" in words(earlier)


def test_a_mock_exam_is_sat_again_from_its_page(school, student):
    exam = school.assignment(mode="exam", time_limit=30, sittings=2, feedback="instant")
    address = f"/assignments/{exam.pk}/"
    [first] = school.start(exam)
    student.post(url(first), right(first))
    student.post(f"{address}hand-in/")
    work()
    assert "You can sit it again." in words(student.get("/"))
    assert "Sit it again 1 more sitting" in words(student.get(address))

    second_page = student.post(f"{address}retake/").url
    assert second_page == student.post(f"{address}retake/").url != url(first)
    assert "Not answered" in words(student.get(f"{address}hand-in/"))
    student.post(f"{address}hand-in/")
    work()
    page = words(student.get(address))
    assert "Your mark 10 / 10" in page
    assert "Sitting 110 / 10 Sitting 20 / 10" in page
    assert "Sit it again" not in page
