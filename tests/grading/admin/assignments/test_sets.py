import pytest
from django.core.exceptions import ValidationError

from grading.assignments.publishing import assign_set
from grading.models import Assignment
from questions.exchange.importing import install_shipped_bank
from questions.models import Bank
from questions.sets import Entry, QuestionSet, ready_made_sets
from questions.versions.publishing import add_question
from tests.questions.admin.pages import signed_in
from tests.support import specs

SETS = "/admin/grading/assignment/sets/"


def test_each_ready_made_set_is_assigned_in_one_action(client, school):
    install_shipped_bank()
    teacher = signed_in(client, school.teacher)
    for slug, chosen in ready_made_sets().items():
        assert f'value="{slug}"' in teacher.get(SETS).text
        teacher.post(SETS, {"course": school.course.pk, "publish": slug})
        made = Assignment.objects.get(title=chosen.title, mode=chosen.mode, published=True)
        assert (made.time_limit, made.negative_marking) == (chosen.time_limit, chosen.negative_marking)
        assert list(made.items.values_list("version__question__slug", "points")) == [
            (entry.slug, entry.points) for entry in chosen.questions
        ]


def test_a_question_of_single_choices_gets_one_try_unless_the_set_says(school):
    bank = Bank.objects.create(name="Shipped", shipped=True)
    entries = tuple(Entry(add_question(bank, each, None).slug) for each in (specs.CHOICE, specs.product()))
    for tries, expected in [(None, [1, 3]), (2, [2, 2])]:
        chosen = QuestionSet("set", "A set", "", "homework", entries, tries=tries)
        made = assign_set(school.teacher.user, school.course, chosen)
        assert [item.tries for item in made.items.all()] == expected


def test_a_set_is_refused_whole_if_the_bank_lacks_a_question(school):
    with pytest.raises(ValidationError, match="has no question"):
        assign_set(school.teacher.user, school.course, next(iter(ready_made_sets().values())))


def test_an_assistant_assigns_nothing(client, school):
    sent = {"course": school.course.pk, "draft": next(iter(ready_made_sets()))}
    assert signed_in(client, school.assistant).post(SETS, sent).status_code == 403
