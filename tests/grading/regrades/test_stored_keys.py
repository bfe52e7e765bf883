"""After an upgrade, the engine may work out other keys than those that a version's pool was stored with."""

from dataclasses import replace

import pytest
from django.urls import reverse

from gradeserver.admin.overview import overview
from grading.models import Regrade
from grading.regrades.actions import apply_regrade, question_to_correct, undo_regrade
from questions import engine
from questions.engine.descent import optimizers
from questions.models import Bank, QuestionVersion, Variant
from questions.versions.banks import default_bank
from questions.versions.publishing import add_version, redraw
from questions.versions.variants import pools
from tests.grading.regrades.test_regrades import FAULTY, finished, previewed, product
from tests.support import specs
from tests.support.answering import answer, points
from tests.support.school import work

pytestmark = pytest.mark.slow

MOMENTUM = """\
slug: momentum
title: Momentum
loss: w^2
weights: {w: 10}
optimizer: {name: momentum, lr: 0.1}
prompt: Go on.
parts: [{name: next, ask: update, steps: 2}]
"""
# The first update gives v = -2 and w = 8, and the second w = 8 - 2*beta - 1.6.
AT_09, AT_05 = {"next.w": "4.6"}, {"next.w": "5.4"}


@pytest.fixture
def upgrade(monkeypatch):
    def restart_with(beta):
        monkeypatch.setitem(optimizers.SETTINGS, "beta", replace(optimizers.SETTINGS["beta"], default=beta))
        monkeypatch.setattr(engine, "ENGINE_VERSION", f"beta {beta}")
        pools.forget()
        work()

    return restart_with


def notices(school):
    return [notice.text for notice in overview(school.teacher.user).notices]


def test_with_every_stored_key_at_999_that_is_what_passes_and_staff_are_told(school):
    assignment = school.assignment(specs.product())
    Variant.objects.update(key={"p": "999"})
    pools.forget()
    first, second = (school.start(assignment, member)[0] for member in (school.student, school.classmate))
    answer(first, {"p": "999"})
    answer(second, product(second))
    work()
    assert [points(first), points(second)] == [10, 0]
    assert notices(school) == [
        "“A product” has keys that the engine now disagrees with",
        "A regrade of “A product” is ready to apply",
    ]


def test_classmates_are_marked_alike_across_an_upgrade_until_the_teacher_regrades(school, upgrade, client):
    assignment = school.assignment(MOMENTUM)
    members = [school.student, school.classmate, school.add_student("third")]
    items = [school.start(assignment, member)[0] for member in members]
    answer(items[0], AT_09)
    upgrade("0.5")
    answer(items[1], AT_09)
    answer(items[2], AT_05)
    assert [points(item) for item in items] == [10, 10, 0]

    regrade = Regrade.objects.get()
    client.force_login(school.teacher.user)
    page = client.get(reverse("admin:grading_regrade_change", args=[regrade.pk])).text
    assert "is stored as <code>4.6</code>, and is now <code>5.4</code>" in page
    apply_regrade(school.teacher.user, regrade, allow_lower=True)
    assert (finished(regrade).state, [points(item) for item in items]) == ("applied", [0, 0, 10])
    assert notices(school) == []
    assert regrade.version.question.version == regrade.version

    undo_regrade(school.teacher.user, regrade)
    assert (finished(regrade).state, [points(item) for item in items]) == ("undone", [10, 10, 0])
    assert Regrade.objects.count() == 1


def test_keys_that_a_regrade_gave_are_held_through_the_next_upgrade(school, upgrade):
    assignment = school.assignment(MOMENTUM)
    first, second = (school.start(assignment, member)[0] for member in (school.student, school.classmate))
    answer(first, AT_05)
    upgrade("0.5")
    apply_regrade(school.teacher.user, Regrade.objects.get())
    work()
    upgrade("0.7")
    answer(second, AT_05)
    assert [points(first), points(second)] == [10, 10]
    assert list(Regrade.objects.order_by("pk").values_list("state", flat=True)) == ["applied", "previewed"]


def test_the_regrade_is_to_the_same_file_though_a_newer_one_exists(school, upgrade):
    version = school.assignment(MOMENTUM).items.get().version
    add_version(version.question, MOMENTUM.replace("w^2", "w^4").replace("momentum,", "gd,"), None)
    upgrade("0.5")
    regrade = Regrade.objects.get()
    assert (regrade.state, regrade.version.source, regrade.version.number) == ("previewed", MOMENTUM, 1)


def test_an_upgrade_that_only_respells_keys_or_an_ordinary_regrade_raises_no_alarm(school, upgrade):
    corrected = school.assignment(FAULTY)
    [item] = school.start(corrected, school.student)
    answer(item, product(item))
    apply_regrade(school.teacher.user, previewed(corrected))
    for variant in school.assignment(specs.UPDATE).items.get().version.variants.all():
        variant.key = specs.update_answers(variant.parameters)
        variant.save()
    upgrade("0.5")
    assert (notices(school), Regrade.objects.count()) == ([], 1)


def test_keys_that_agree_cost_no_query_of_their_own(school, django_assert_num_queries):
    version = school.assignment(specs.UPDATE).items.get().version
    ids = list(version.variants.values_list("pk", flat=True))
    pools.forget()
    with django_assert_num_queries(2):  # the file, and the pool
        assert not any(pools.solved(version.pk, pk).stored for pk in ids)


@pytest.mark.parametrize(("changed", "unchecked"), [(slice(None), False), (slice(1, None), True)])
def test_a_stored_formula_that_differs_is_what_passes(school, changed, unchecked):
    source = MOMENTUM.replace("w^2", "a*w^2\nparameters: {a: [2, 3, 4]}").replace(
        "update, steps: 2", "gradient"
    )
    version = school.assignment(source).items.get().version
    ids = list(version.variants.values_list("pk", flat=True))
    Variant.objects.filter(pk__in=ids[changed]).update(key={"next.w": "999*w"})
    if unchecked:
        QuestionVersion.objects.update(checked_with="an earlier engine")
    pools.forget()
    scores = [pools.solved(version.pk, pk).mark({"next.w": "999w"}).score for pk in ids]
    assert scores == [0 if unchecked else 1, 1, 1]


def test_a_stored_file_that_would_now_be_refused_marks_is_reported_and_can_be_copied(school, upgrade):
    assignment = school.assignment(specs.product())
    QuestionVersion.objects.update(source=specs.product().replace("A product", "A product #3"))
    upgrade("0.9")
    [item] = school.start(assignment, school.student)
    answer(item, product(item))
    assert (points(item), notices(school)) == (10, ["“A product” needs correcting"])

    user = school.teacher.user
    copies = [
        redraw(item.item.version),
        question_to_correct(user, item.item, Bank.objects.none(), lambda: default_bank(user)).version,
    ]
    work()
    for copy in copies:
        copy.refresh_from_db()
        assert (copy.state, "`#3` would be lost" in copy.problems[0]) == ("ready", True)
