import re

import pytest
from django.urls import reverse

from gradeserver.core.database.searching import matching
from grading.models import Course
from tests.gradeserver.api.calling import Api
from tests.support import specs

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("stored", "typed", "is_found"),
    [
        ("José Núñez", "jose nunez", True),
        ("Jose Nunez", "NÚÑEZ, JOSÉ", True),
        ("Jose\u0301phine", "josephine", True),
        ("ÉMILE", "e\u0301mile", True),
        ("Nguyễn Thị Đào", "nguyen dao", True),
        ("Łukasz Søren", "lukasz soren", True),
        ("İsmail Yıldız", "ismail YILDIZ", True),
        ("Weißstraße", "weissstrasse", True),
        ("Weiss", "Weiß", True),
        ("Lætitia", "laetitia", True),
        ("O’Brien", "o'brien", True),
        ("ΟΔΥΣΣΕΑΣ", "Οδυσσέας", True),
        ("Фёдор", "федор", True),
        ("김민준", "민준", True),
        ("प्रिया", "प्रिया", True),
        ("a[1]^2 \\d (x-y) 5%_", "a[1]^2 \\d (x-y) 5%_", True),
        ("José Núñez", "jose garcia", False),
        ("Weis", "weiss", False),
        ("abc", "a.c", False),
        ("abc", "%", False),
        ("x1", "\\d", False),
        ("abc", "ß" * 5000, False),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_search_ignores_accents_and_case_and_nothing_else(stored, typed, is_found):
    Course.objects.create(title=stored)
    assert Course.objects.filter(matching(typed, ["title"])).exists() == is_found


def test_every_door_finds_an_accented_name(school, client):
    school.add_student("s1", given_name="Zoë", family_name="Ångström")
    school.assignment(specs.CHOICE.replace("title: ", "title: Ångström ", 1), title="Ångström's week")
    Course.objects.filter(pk=school.course.pk).update(title="Ångström's course")
    school.teacher.user.is_superuser = True
    school.teacher.user.save()
    client.force_login(school.teacher.user)
    lists = [
        "grading_course",
        "grading_assignment",
        "grading_membership",
        "grading_auditrecord",
        "accounts_user",
    ]

    for name in lists:
        found = client.get(reverse(f"admin:{name}_changelist"), {"q": "ANGSTROM"}).context["cl"]
        assert 0 < found.result_count < found.model.objects.count() + (name == "grading_assignment"), name
    gradebook = client.get(reverse("admin:grading_attempt_gradebook", args=[school.course.pk]), {"q": "zoe"})
    assert [row.member.given_name for row in gradebook.context["rows"]] == ["Zoë"]
    assert "1 question." in client.get(reverse("admin:questions_question_found"), {"q": "angstrom"}).text
    api, course = Api.of(school.teacher), f"courses/{school.course.pk}"
    for path in ["courses", "questions", f"{course}/members", f"{course}/gradebook"]:
        assert len(api.get(f"{path}/?search=angstrom")["results"]) == 1, path
        assert api.get(f"{path}/?search=celsius")["results"] == [], path


def test_every_list_of_people_is_alphabetical_whatever_the_accents_and_case(school, client):
    names = ["Álvarez", "Baker", "de Vries", "Évora", "Zhou"]
    for number, name in enumerate(reversed(names)):
        school.add_student(f"s{number}", family_name=name)
    course, assignment = school.course.pk, school.assignment(specs.CHOICE).pk
    client.force_login(school.teacher.user)
    for address in [
        f"membership/?course={course}",
        f"membership/?course={course}&o=0",
        f"section/add/?course={course}",
        f"attempt/course/{course}/",
        f"attempt/assignment/{assignment}/",
    ]:
        found = re.findall("|".join(names), client.get(f"/admin/grading/{address}").text)
        assert list(dict.fromkeys(found)) == names, address
