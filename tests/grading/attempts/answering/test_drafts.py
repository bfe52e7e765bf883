"""What a student typed is what is marked, whatever the tabs, the order of requests and the clock do."""

from datetime import timedelta
from fractions import Fraction
from importlib import import_module
from random import Random
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import connection

from grading.assignments.extensions import grant_extension
from grading.attempts.answering.boxes import Edit
from grading.attempts.answering.drafts import save_draft
from grading.attempts.answering.review import review, to_be_marked
from grading.attempts.lifecycle import hand_in
from grading.attempts.progress.attempt_progress import Stage, outline
from grading.models import Draft, Extension, Submission
from grading.scoring.marking.manual_grading import mark_field, to_mark
from tests.support.answering import answer, fresh, half_right, points, right, state, wrong
from tests.support.school import work

pytestmark = pytest.mark.sampled(5)

MINUTE = timedelta(minutes=1)


@pytest.fixture
def item(clock, school):
    """Of a timed homework in which the last try counts."""
    return school.start(school.assignment(time_limit=600, counts="last", tries=None))[0]


def boxes(item):
    return {name: text for name, text in review(state(item), fresh(item)).answers.items() if text}


def finish(item):
    hand_in(fresh(item).attempt)
    work()


@pytest.mark.parametrize("seed", range(8))
def test_the_last_text_typed_in_each_box_is_shown_reviewed_and_marked(item, clock, seed):
    random, typed, unreadable, last_try = Random(seed), {}, "2+", None
    clock.advance(60 * MINUTE)
    for number in range(25):
        clock.advance(timedelta(seconds=random.choice([-30, 0, 30])))
        edit, tries = Edit(random.choice(["one tab", "another", ""]), number), fresh(item).tries_used
        if random.random() < 0.7:
            name, text = random.choice(["grad.w", "next.w"]), random.choice(["1", "2", "", unreadable])
            save_draft(fresh(item), {name: text}, edit=edit)
            typed = {name: text for name, text in (typed | {name: text}).items() if text}
        elif not typed or unreadable in typed.values():
            with pytest.raises(ValidationError):
                answer(item, typed, graded=False, edit=edit)
        else:
            answer(item, {"grad.w": "", "next.w": ""} | typed, graded=False, edit=edit)
            assert fresh(item).tries_used == tries + (typed != last_try)
            last_try = typed
        assert boxes(item) == typed
        assert review(state(item), fresh(item)).unsubmitted == (typed != (last_try or {}))

    reviewed = [each.answers for each in to_be_marked(item.attempt).get(item.pk, [])]
    finish(item)
    marked = list(Submission.objects.order_by("-pk")[:1])
    assert reviewed == [each.answers for each in marked]
    assert boxes(item) == typed
    assert to_mark(Submission.objects.all()).exists() == (unreadable in typed.values())


def test_the_last_try_counts_after_the_clock_is_set_back(item, clock):
    clock.advance(MINUTE)
    answer(item, wrong(item))
    clock.advance(-MINUTE / 2)
    answer(item, right(item))
    assert points(item) == 10


def test_a_slow_save_does_not_undo_a_later_one_from_its_tab(item):
    save_draft(fresh(item), right(item), edit=Edit("tab", 2))
    save_draft(fresh(item), wrong(item), edit=Edit("tab", 1))
    assert boxes(item) == right(item)
    answer(item, half_right(item), edit=Edit("tab", 4))
    save_draft(fresh(item), wrong(item), edit=Edit("tab", 3))
    assert boxes(item) == half_right(item)


def test_a_delayed_save_gives_way_only_in_boxes_that_were_changed_elsewhere(item):
    save_draft(fresh(item), {"next.w": "2"}, edit=Edit("phone", 1))
    saved = save_draft(fresh(item), {"grad.w": "w", "next.w": "1"}, edit=Edit("laptop", 1, delayed=True))
    assert (saved.superseded, boxes(item)) == (["next.w"], {"grad.w": "w", "next.w": "2"})


def test_a_withdrawn_right_answer_earns_nothing_until_staff_say_so(item, school):
    save_draft(fresh(item), right(item))
    save_draft(fresh(item), {"next.w": "no idea ("})
    finish(item)
    waiting = to_mark(Submission.objects.all()).get()
    assert (points(item), waiting.last_readable) == (5, {"next.w": right(item)["next.w"]})
    mark_field(school.teacher.user, waiting, "next.w", Fraction(1))
    assert points(item) == 10


def test_a_reopened_attempt_remembers_what_was_unreadable_and_hands_in_nothing_twice(school, clock):
    [item] = school.start(school.assignment(mode="exam", time_limit=600))

    def run_out_and_reopen(minutes):
        clock.advance(601 * MINUTE)
        work()
        Extension.objects.all().delete()
        extension = Extension(
            assignment=item.attempt.assignment, member=school.student, extra_minutes=minutes
        )
        grant_extension(school.teacher.user, extension)

    for text in ("2", "2+"):
        save_draft(fresh(item), {"next.w": text})
    run_out_and_reopen(10)
    run_out_and_reopen(620)
    save_draft(fresh(item), {"grad.w": "w"})
    finish(item)
    assert [each.last_readable for each in Submission.objects.all()] == [{"next.w": "2"}] * 2


def test_a_correction_is_flagged_until_it_is_submitted_or_taken_back(item):
    answer(item, {"next.w": "1"})
    for text, stage in [("2", Stage.CHANGED), ("2+", Stage.UNREADABLE), (" 1", Stage.SUBMITTED)]:
        save_draft(fresh(item), {"next.w": text})
        assert outline(item.attempt) == [(item.pk, stage)]


def test_text_left_in_another_tab_is_no_extra_try(school):
    [item] = school.start(school.assignment(time_limit=30, tries=1))
    save_draft(fresh(item), right(item))
    answer(item, {"grad.w": "w"})
    finish(item)
    assert points(item) == 0


@pytest.mark.parametrize(("saved", "expected"), [(-MINUTE, "1"), (MINUTE, "2")])
def test_upgrading_keeps_a_draft_only_if_it_came_after_the_last_try(item, clock, saved, expected):
    answer(item, {"grad.w": "w", "next.w": "1"})
    Draft.objects.create(
        item=item, answers={"next.w": "2"}, readable={"next.w": "2"}, saved_at=clock.now + saved
    )
    migration = import_module("grading.migrations.0005_keep_only_unsubmitted_drafts")
    migration.keep_only_unsubmitted(apps, SimpleNamespace(connection=connection))
    assert boxes(item) == {"grad.w": "w", "next.w": expected}
