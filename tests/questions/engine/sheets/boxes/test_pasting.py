import pytest

from questions.engine.errors import InputError
from questions.engine.sheets.boxes.pasting import pasted_cells
from tests.questions.engine.arrays.samples import first

LAYER = """
parameters: {x: "[1, 2, 3]", y: "[1, 0]"}
weights: {W: [[1, 0, 1], [2, 1, 0]], b: [1, 2]}
loss: norm(W*x + b - y)^2
"""
SHEET = first(LAYER, "name: g, ask: slope").sheet
WHOLE = {"g.W.1.1": "1", "g.W.1.2": "-2", "g.W.1.3": "3", "g.W.2.1": "4", "g.W.2.2": "5", "g.W.2.3": "6"}


@pytest.mark.parametrize(
    "text",
    [
        "array([[ 1, -2,  3],\n       [ 4,  5,  6]])",
        "[[ 1 -2  3]\n [ 4  5  6]]",
        "[1 -2 3; 4 5 6]",
        r"\begin{bmatrix} 1 & -2 & 3 \\ 4 & 5 & 6 \end{bmatrix}",
        "1\t-2\t3\r\n4\t5\t6\r\n",
    ],
)
def test_a_whole_matrix_fills_the_grid_from_any_cell(text):
    assert pasted_cells(SHEET, "g.W.2.2", text) == WHOLE


@pytest.mark.parametrize("text", ["1 -2", "1, -2", "1\n-2", "[1 -2]", "[1,-2]", "(1, -2)", "[1; -2]"])
def test_a_vector_may_be_a_row_or_a_column(text):
    assert pasted_cells(SHEET, "g.b.2", text) == {"g.b.1": "1", "g.b.2": "-2"}


def test_a_smaller_block_starts_at_the_cell():
    assert pasted_cells(SHEET, "g.W.2.2", "7\t8") == {"g.W.2.2": "7", "g.W.2.3": "8"}


@pytest.mark.parametrize("text", ["1.5", "1,5", "1 - 2", "1 + 2*3", "about 3", "3\r\n", "2 +"])
def test_one_number_stays_in_its_cell(text):
    assert pasted_cells(SHEET, "g.b.1", text) == {}


def test_a_transposed_matrix_is_not_turned_to_fit():
    with pytest.raises(InputError, match="is 3 × 2, so it doesn't fit here in this 2 × 3 matrix"):
        pasted_cells(SHEET, "g.W.1.1", "[1 2; 3 4; 5 6]")
