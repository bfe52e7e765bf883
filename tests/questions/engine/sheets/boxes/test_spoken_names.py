import pytest

from questions.engine import load_question
from questions.engine.sheets.boxes.spoken_names import with_distinct_names
from questions.engine.sheets.sheet import Field, PartSheet, fields_in
from tests.questions.engine.bank_pin import FILES, pinned
from tests.questions.engine.building import BOWL, part, variant

CASES = pinned()


def names(parts):
    return [field.spoken_label for each in parts for field in each.fields]


@pytest.mark.sampled(12)
@pytest.mark.parametrize("slug", FILES)
def test_no_two_boxes_of_a_shipped_question_have_the_same_name(slug):
    spoken = names(load_question(FILES[slug].read_bytes()).variant(CASES[slug][0]["numbers"]).sheet.parts)
    assert len(set(spoken)) == len(spoken)


def test_only_a_shared_name_gains_its_parts_letter_in_the_table_too():
    run = part("trace", "run", steps=2, columns=["weights"])
    parts = variant(BOWL, part("update"), run).sheet.parts
    assert names(parts) == ["w after 1 update, part (a)", "w after 1 update, part (b)", "w after 2 updates"]
    cells = [field for row in parts[1].table.rows for cell in row for field in fields_in(cell)]
    assert cells == list(parts[1].fields)


def test_boxes_that_share_a_name_within_a_part_are_numbered():
    fields = tuple(Field(name, "number", "", "loss", "") for name in "pq")
    assert names(with_distinct_names((PartSheet("p", "", 1, fields),))) == [
        "loss, part (a), box 1",
        "loss, part (a), box 2",
    ]
