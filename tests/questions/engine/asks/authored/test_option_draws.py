"""A choice whose options are drawn from a larger pool."""

from itertools import combinations

import pytest

from questions.engine import QuestionError, regrade_obstacle
from questions.engine.spec.parameters.arrangements import selection
from tests.questions.engine.building import part, question


def asking(true="abc", ids="abcdef", model=None, **settings):
    options = [{"id": name, "text": f"Claim {name}", "correct": name in true} for name in ids]
    return question(model or {}, part("choice", options=options, **{"draw": 3, "multiple": True} | settings))


def offered(found):
    return {option.id for option in found.sheet.parts[0].fields[0].options}


def test_a_stored_count_stands_for_the_selections_in_alphabetical_order():
    assert [selection("fedcba", 3, index) for index in range(20)] == list(map(set, combinations("abcdef", 3)))


def test_every_draw_with_a_right_option_is_served_and_marked_on_what_it_offers():
    found = asking().variants(100)
    assert len({frozenset(offered(each)) for each in found}) == len(found) == 19
    for each in found:
        assert set(each.key["p"].split(",")) == offered(each) & set("abc")
        assert each.mark(each.key).score == 1
        assert {step[-1] for step in each.solution()[0].steps} == offered(each)
        absent = min(set("abcdef") - offered(each))
        assert each.mark({"p": absent}).fields["p"].status == "invalid"
        assert each.sheet.parameters == {}


def test_a_single_choice_offers_just_one_of_the_true_statements():
    found = asking(multiple=False).variants(100)
    assert [len(offered(each) & set("abc")) for each in found] == [1] * 9


def test_the_draw_survives_a_correction_and_a_reordering():
    old, new = asking(), asking(true="abd", ids="fdbace")
    assert regrade_obstacle(old, new) == ""
    before = old.variants(100)
    for was, now in zip(before, new.solve([each.parameters for each in before]), strict=True):
        assert offered(now) == offered(was)
        assert set(now.key["p"].split(",")) - {""} == offered(was) & set("abd")


@pytest.mark.parametrize("change", [{"draw": 4}, {"draw": None}, {"ids": "abcdefg"}])
def test_a_regrade_cannot_change_what_was_drawn(change):
    assert "in part `p`" in regrade_obstacle(asking(), asking(**change))


def test_other_options_do_not_make_the_same_numbers_a_new_variant():
    found = asking(model={"parameters": {"x": [1, 2]}}).variants(100)
    assert {str(each.identity) for each in found} == {"{'x': '1'}", "{'x': '2'}"}
    assert len({str(each.identity) for each in asking().variants(100)}) == 19


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"draw": 7}, "from 2 to 6"),
        ({"draw": 1}, "from 2 to 6"),
        ({"true": "abcde", "multiple": False}, "several right options"),
    ],
)
def test_a_draw_that_cannot_be_made_is_refused(settings, message):
    with pytest.raises(QuestionError, match=message):
        asking(**settings)
