from tests.gradeserver.web.pages.test_figures import RUNS
from tests.support.school import work


def test_a_program_can_answer_from_the_text_alternative(school, student):
    [item] = student.post(f"assignments/{school.assignment(RUNS).pk}/attempts/", status=201)["items"]
    assert item["figure"]["svg"].startswith("<svg xmlns=")
    assert item["parameters"] == {}
    [table] = item["figure"]["tables"]
    assert table["header"] == ["Updates", "Run A", "Run B"]
    _, first, second = map(float, table["rows"][1])
    submission = student.submit(item, {"p": "A" if first > second else "B"})
    work()
    assert student.get(f"submissions/{submission['id']}/")["score"] == 1
