import re
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from grading.assignments.editing import delete_assignment
from questions.models import Bank, Question
from questions.versions.banks import create_bank, share_bank
from tests.gradeserver.api.calling import Api
from tests.support import specs
from tests.support.answering import answer, points, right

from .pages import signed_in


@pytest.fixture
def teacher(client, school):
    return signed_in(client, school.teacher)


def upload(client, files, **more):
    sent = [SimpleUploadedFile(name, data) for name, data in files.items()]
    return client.post("/admin/questions/bank/upload/", {"uploads": sent, **more}, follow=True)


def zipped(files, method=ZIP_DEFLATED):
    packed = BytesIO()
    with ZipFile(packed, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def test_a_downloaded_bank_is_uploaded_by_a_colleague_with_nothing_lost(teacher, school):
    sources = {"# ü\n" + specs.CHOICE, specs.EXPLAIN}
    bank = [school.question(source) for source in sources][-1].bank
    archive = teacher.get(f"/admin/questions/bank/{bank.pk}/download/").getvalue()
    colleague = signed_in(teacher, school.outsider)
    assert "added or changed: 2. Unchanged: 0" in upload(colleague, {"bank.zip": archive}).text
    assert {each.version.source for each in Question.objects.editable_by(school.outsider.user)} == sources
    assert "added or changed: 0. Unchanged: 2" in upload(colleague, {"bank.zip": archive}).text


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("b.yaml", b"slug: b\ntitle: B\nprompt: B", "b.yaml: parts: is missing"),
        ("b.yaml", specs.CHOICE.encode(), "another of these files"),
        ("b.yaml", b"\xff\xfd\x80\x81", "UTF-8"),
        ("b.zip", b"not a zip", "ordinary zip"),
        ("b.zip", zipped({"b.yaml": specs.EXPLAIN}, ZIP_BZIP2), "ordinary zip"),
        ("b.zip", zipped({"b.yaml": " " * 5_000_000}), "longer than"),
        ("b.zip", zipped({"b.yaml": specs.EXPLAIN}).replace(b"b.yaml", b"b.yaml\xff", 1), "b."),
    ],
    ids=["faulty", "twice", "binary", "no zip", "bzip2", "huge", "damaged"],
)
def test_one_bad_file_stops_the_upload_and_is_named(teacher, name, data, cause):
    response = upload(teacher, {"a.yaml": specs.CHOICE.encode(), name: data})
    assert cause in response.context["form"].errors["uploads"][0]
    assert not Question.objects.exists()


def test_files_never_go_into_another_teacher_s_bank(teacher, school):
    theirs = create_bank("Theirs", school.outsider.user)
    for name in "AB":
        teacher.post("/admin/questions/bank/add/", {"name": name})
    assert list(
        upload(teacher, {"a.yaml": specs.CHOICE.encode()}, bank=theirs.pk).context["form"].errors
    ) == ["bank"]
    assert [bank.name for bank in school.teacher.user.banks.order_by("pk")] == ["A", "B"]


def test_a_bank_is_shared_with_a_teacher_and_taken_back(teacher, school):
    question, colleague = school.question(specs.CHOICE), school.outsider.user
    url = f"/admin/questions/bank/{question.bank_id}/change/"
    teacher.post(url, {"username": "Outsider"})
    assert list(Question.objects.editable_by(colleague)) == [question]
    for editor in (colleague, school.teacher.user):
        teacher.post(url, {"remove": editor.pk})
    assert list(question.bank.editors.all()) == [school.teacher.user]


@pytest.mark.parametrize("username", ["student", "assistant", "nobody"])
def test_a_bank_is_shared_with_nobody_but_a_teacher(teacher, school, username):
    bank = create_bank("Mine", school.teacher.user)
    response = teacher.post(f"/admin/questions/bank/{bank.pk}/change/", {"username": username})
    assert f"No invited teacher has the username or email address “{username}”." in response.text
    assert bank.editors.count() == 1


def test_the_shipped_bank_and_a_stranger_s_are_not_changed(teacher, school):
    shipped, theirs = Bank.objects.create(shipped=True), create_bank("Theirs", school.outsider.user)
    for bank, status in [(shipped, 403), (theirs, 404)]:
        assert (
            teacher.post(f"/admin/questions/bank/{bank.pk}/change/", {"username": "teacher"}).status_code
            == status
        )
    assert teacher.get(f"/admin/questions/bank/{theirs.pk}/download/").status_code == 404


def page_of(bank, name="change"):
    return f"/admin/questions/bank/{bank.pk}/{name}/"


def test_no_door_gives_a_teacher_two_banks_of_one_name(teacher, school):
    api, taken = Api.of(school.teacher), "You already have a bank named “Week 1”"
    first, second = (create_bank(name, school.teacher.user) for name in ("Week 1", "Week 2"))
    assert taken in teacher.post("/admin/questions/bank/add/", {"name": "week 1"}).text
    assert taken in teacher.post(page_of(second), {"name": "Week 1"}).text
    assert taken in str(api.post("banks/", {"name": "Week 1"}, 400))
    assert taken in str(api.patch(f"banks/{second.pk}/", {"name": "WEEK 1"}, 400))
    teacher.post(page_of(first), {"name": "WEEK 1"})
    assert [bank.name for bank in Bank.objects.order_by("pk")] == ["WEEK 1", "Week 2"]


def test_a_colleague_s_bank_of_the_same_name_is_listed_with_its_owner(teacher, school):
    create_bank("Week 1", school.teacher.user)
    share_bank(create_bank("Week 1", school.outsider.user), "teacher")
    for page in ("questions/question/", "questions/question/add/", "api/token/add/"):
        assert re.findall(r">(Week 1.*?)</option>", teacher.get(f"/admin/{page}").text).count("Week 1") == 1
        assert ">Week 1 (outsider)</option>" in teacher.get(f"/admin/{page}").text


def test_an_archived_bank_leaves_the_lists_and_its_assignments_go_on(teacher, school):
    question, api = school.question(), Api.of(school.teacher)
    bank, assignment = question.bank, school.assignment(question)

    def listed(query=""):
        pages = [
            teacher.get(f"/admin/questions/question/found/{query}").text,
            str(api.get(f"questions/{query}")),
        ]
        return [question.title in page for page in pages]

    teacher.post(page_of(bank), {"archive": ""})
    assert (listed(), listed(f"?bank={bank.pk}")) == ([False, False], [True, True])
    assert page_of(bank) not in teacher.get("/admin/questions/bank/").text
    assert f"/bank/{bank.pk}/" in teacher.get("/admin/questions/bank/?show=archived").text
    assert [len(api.get(f"banks/{query}")["results"]) for query in ("", "?archived=true")] == [0, 1]
    [item] = school.start(assignment)
    answer(item, right(item))
    assert points(item) == 10
    assert school.question(specs.CHOICE).bank.name == "teacher's questions 2"

    teacher.post(page_of(bank), {"restore": ""})
    assert listed() == [True, True]


def test_a_bank_is_deleted_only_by_its_owner_and_while_no_assignment_uses_it(teacher, school):
    bank, assignment = school.question(specs.CHOICE).bank, school.assignment()
    share_bank(bank, "outsider")
    assert "Archive it instead" in teacher.post(page_of(bank, "delete"), follow=True).text
    assert bank.questions.count() == 2

    delete_assignment(school.teacher.user, assignment)
    assert "Only its owner" in str(Api.of(school.outsider).delete(f"banks/{bank.pk}/", 403))
    Api.of(school.teacher).delete(f"banks/{bank.pk}/", 204)
    assert not Bank.objects.exists()
    assert not Question.objects.exists()
