"""The calls that a whole class makes at once stay lean, and no list grows a query for each row."""

from grading.assignments.extensions import grant_extension
from grading.models import Extension
from tests.gradeserver.api.one_of_everything import one_of_everything
from tests.support import specs
from tests.support.answering import answer
from tests.support.school import work
from tests.support.statements import recorded_statements


def statements(call):
    with recorded_statements() as sent:
        call()
    return sent


def test_submitting_and_polling_take_a_fixed_few_statements(school, teacher, student):
    item = student.start(school.assignment(specs.product(), tries=4))
    reads = ["SELECT"] * 3  # the caller, the item, and the locked attempt with the draft and last submission
    assert statements(lambda: student.submit(item, {"p": 1})) == [*reads, "UPDATE", "INSERT"]
    audited = statements(lambda: teacher.submit(item, {"p": 2}, **{"Idempotency-Key": "k"}))
    assert audited == [*reads, "SELECT", "SELECT", "UPDATE", "INSERT", "INSERT"]  # their right, and the key
    submission = student.submit(item, {"p": 3})
    work()
    # The caller, the submission, its item and the grade; and for a teacher, their right to it.
    for api, count in [(student, 4), (teacher, 5)]:
        assert statements(lambda api=api: api.get(f"submissions/{submission['id']}/")) == ["SELECT"] * count
    last_try = student.submit(item, {"p": 4})
    work()
    # Before it gives the key, it asks whether the student is sitting an exam. The first reading is recorded.
    for recorded in (["UPDATE"], []):
        assert statements(lambda: student.get(f"submissions/{last_try['id']}/")) == ["SELECT"] * 5 + recorded


def test_starting_twenty_questions_takes_ten_statements(school, teacher):
    assignment = school.assignment(*[school.question(specs.product()), school.question(specs.CHOICE)] * 10)
    teacher.start(assignment, student="classmate")  # each process reads a pool once
    assert len(statements(lambda: teacher.start(assignment, student="student"))) <= 10


def test_no_list_takes_more_queries_as_it_grows(school, teacher):
    records = one_of_everything(school)
    assignment, course = records["assignment"], f"courses/{school.course.pk}/"
    lists = ["assignments/", "attempts/", "submissions/", "questions/", "banks/", "results/changes/"]
    lists += [f"{course}{name}/" for name in ("members", "gradebook", "audit")]
    lists += [
        f"assignments/{assignment.pk}/{name}/" for name in ("results", "extensions", "overrides", "items")
    ]

    def counts():
        for path in lists:
            teacher.get(path)
        return {path: len(statements(lambda path=path: teacher.get(path))) for path in lists}

    before = counts()
    for number in range(3):
        member = school.add_student(f"sample{number}")
        grant_extension(school.teacher.user, Extension(assignment=assignment, member=member, extra_tries=1))
        answer(school.start(assignment, member)[0], {"grad.w": "w"})
        answer(school.start(school.assignment(specs.EXPLAIN), member)[0], {"why": "Because."})
    assert counts() == before
