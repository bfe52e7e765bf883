import re
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.utils import timezone

from grading.attempts.answering.submissions import submit
from questions import engine
from questions.images.pictures import ImageError, read_picture
from questions.images.storing import store_images, stored_picture
from questions.models import Image, Question
from questions.templatetags.maths import markdown
from questions.versions.publishing import add_version
from tests.gradeserver.api.calling import Api
from tests.questions.admin.pages import signed_in
from tests.questions.admin.test_banks import upload
from tests.support.images import image_file
from tests.support.school import work

FILE = """\
slug: pictured
title: Pictured
parameters: {{a: {{from: 2, to: 40}}}}
prompt: 'Double {{{{ a }}}}. ![A red bowl]({0})'
parts:
  - {{name: twice, ask: number, answer: 2*a, why: '![The path]({1})', hints: ['![A clue]({2})']}}
"""
SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


@pytest.fixture
def names(db):
    pictures = [read_picture("c.png", image_file(colour)) for colour in ("red", "green", "blue")]
    store_images(pictures)
    return [each.name for each in pictures]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SVG, "isn't a PNG"),
        (b"<html><script>alert(1)</script>", "isn't a PNG"),
        (image_file(kind="BMP"), "isn't a PNG"),
        (image_file()[:-30], "damaged"),
        (image_file() + bytes(5 * 2**20), "5 MB"),
        (image_file(size=(5001, 5000), kind="JPEG"), "million pixels"),
    ],
    ids=["svg", "html", "bmp", "cut short", "long", "wide"],
)
def test_only_a_whole_raster_image_within_the_limits_is_taken(content, cause):
    with pytest.raises(ImageError, match=cause):
        read_picture("c.png", content)


def test_the_content_decides_the_format():
    assert re.fullmatch(
        r"my-plot\.[0-9a-f]{32}\.jpg", read_picture("My plot.png", image_file(kind="JPEG")).name
    )


@pytest.mark.parametrize(
    ("shown", "cause"),
    [
        ("![c](missing.png)", "`missing.png` isn't beside"),
        ("![](c.png)", "say what the image shows"),
        ("![c](c.svg)", "Save it as PNG"),
    ],
)
def test_check_refuses_an_image_that_students_could_not_use(tmp_path, capsys, shown, cause):
    (tmp_path / "c.png").write_bytes(image_file())
    (tmp_path / "c.svg").write_bytes(SVG)
    (tmp_path / "q.yaml").write_text(
        FILE.format("c.png", "c.png", "c.png").replace("![The path](c.png)", shown)
    )
    with pytest.raises(CommandError):
        call_command("questions", "check", str(tmp_path))
    assert re.search(f"parts.0.why: .*{re.escape(cause)}", capsys.readouterr().err)


@pytest.mark.django_db(transaction=True)
def test_images_go_in_and_out_with_their_file_and_a_changed_one_makes_a_version(tmp_path):
    (tmp_path / "in/figures").mkdir(parents=True)
    (tmp_path / "in/q.yaml").write_text(
        FILE.format("<figures/a b.png>", "./figures/a%20b.png", "figures/a%20b.png")
    )
    for colour in ("red", "red", "blue"):
        (tmp_path / "in/figures/a b.png").write_bytes(image_file(colour))
        call_command("questions", "import", str(tmp_path / "in"))
    call_command("questions", "export", str(tmp_path / "out"))
    call_command("questions", "import", str(tmp_path / "out"))
    sources = Question.objects.get().versions.order_by("number").values_list("source", flat=True)
    kept = [stored_picture(re.search(r"a-b\.\w+\.png", each)[0]).content for each in sources]
    assert kept == [image_file("red"), image_file("blue")]
    assert [each.read_bytes() for each in (tmp_path / "out").glob("*.png")] == [image_file("blue")]


def test_a_zip_takes_its_images_to_another_site(client, school):
    teacher = signed_in(client, school.teacher)
    upload(teacher, {"q.yaml": FILE.format(*["c.png"] * 3).encode(), "c.png": image_file()})
    question = Question.objects.get()
    single = teacher.get(f"/admin/questions/question/{question.pk}/versions/1/download/").getvalue()
    archive = teacher.get(f"/admin/questions/bank/{question.bank_id}/download/").getvalue()
    assert ZipFile(BytesIO(single)).namelist() == ZipFile(BytesIO(archive)).namelist()
    question.delete()
    Image.objects.all().delete()
    upload(teacher, {"bank.zip": archive})
    assert bytes(Image.objects.get(used=True).content) == image_file()


def test_no_door_saves_a_question_whose_image_is_missing(school, names):
    question = school.question(FILE.format(*names))
    with pytest.raises(engine.QuestionError, match="hasn't been uploaded"):
        add_version(question, FILE.format("c.png", *names[1:]), None)
    spec = engine.read_spec(FILE.format(f"c.{'0' * 32}.png", *names[1:]))
    assert "spec.prompt" in str(Api.of(school.teacher).post("questions/", {"spec": spec}, status=400))


def test_an_image_is_shown_to_a_student_only_when_its_text_is(client, school, names):
    api = Api.of(school.student)

    def seen():
        on_the_web = [name for name in names if client.get(f"/images/{name}").status_code == 200]
        assert on_the_web == [name for name in names if api.send("GET", f"images/{name}/").status_code == 200]
        return on_the_web

    assignment = school.assignment(FILE.format(*names), tries=1)
    signed_in(client, school.student)
    assert seen() == []
    [item] = school.start(assignment)
    assert seen() == [names[0], names[2]]
    assert f'src="/images/{names[0]}" alt="A red bowl"' in client.get(f"/questions/{item.pk}/").text
    submit(item, item.solved.key)
    work()
    assert seen() == names
    assert signed_in(client, school.classmate).get(f"/images/{names[0]}").status_code == 404
    client.logout()
    assert client.get(f"/images/{names[0]}").status_code == 302


def test_an_exam_hides_the_images_of_hints(client, school, names):
    school.start(school.assignment(FILE.format(*names), mode="exam", tries=1))
    signed_in(client, school.student)
    assert [client.get(f"/images/{name}").status_code for name in names] == [200, 404, 404]


def test_a_printed_paper_has_its_questions_images_and_not_its_solutions(client, school, names):
    address = f"/admin/grading/assignment/{school.assignment(FILE.format(*names)).pk}/print/"
    paper = signed_in(client, school.teacher).post(address, {"papers": 1}).text
    assert re.findall(r'src="/images/(.*?)"', paper) == [names[0]] * 2  # two students


def test_staff_get_an_image_as_pixels_that_can_run_nothing(client, school, names):
    reply = signed_in(client, school.assistant).get(f"/images/{names[0]}")
    assert (reply.content, reply["Content-Type"]) == (image_file("red"), "image/png")
    assert reply["X-Content-Type-Options"] == "nosniff"
    assert "sandbox" in reply["Content-Security-Policy"]
    assert client.get(f"/images/{names[0]}", headers={"If-None-Match": reply["ETag"]}).status_code == 304


def test_an_upload_that_no_question_uses_is_dropped_after_a_week(school, names):
    school.question(FILE.format(*[names[0]] * 3))
    Image.objects.update(uploaded_at=timezone.now() - timedelta(days=8))
    file = SimpleUploadedFile("new.png", image_file("black"))
    name = Api.of(school.teacher).client.post("/api/v1/images/", {"file": file}).json()["name"]
    assert {each.digest for each in Image.objects.all()} == {names[0].split(".")[1], name.split(".")[1]}


def test_an_image_that_is_not_stored_stays_a_link():
    assert "<img" not in markdown("![c](c.png) ![d](/logout/) ![e](data:image/png;base64,AAAA)")
