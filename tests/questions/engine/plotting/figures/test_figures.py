"""A figure in the prompt: what it shows, what it says in words, and what it keeps back."""

import re
from dataclasses import asdict
from itertools import combinations
from pathlib import Path

import pytest
from defusedxml.ElementTree import fromstring

import questions
from questions.engine import QuestionError, load_question, regrade_obstacle
from questions.engine.plotting.figures.framing import cropped
from tests.questions.engine.building import BOWL, part, question

pytestmark = pytest.mark.sampled(3)

VALLEY = {"loss": "w1^2 + 4*w2^2", "weights": {"w1": 4, "w2": 2}, "optimizer": {"lr": 0.1}}
THREE = {"loss": "a^2 + b^2 + c^2", "weights": {"a": 1, "b": 2, "c": 3}, "optimizer": {"lr": 0.25}}
RUNS = {"name": "loss_by_step", "runs": {"timid": 0.01, "steady": 0.1, "reckless": 0.35}}
ANY = part("number", answer=1)
WHICH = part("which_run", run="reckless", prompt="Which run used the largest rate?")


def drawn(model, figure, **changes):
    return question(model, ANY, figure=figure, **changes).variants(1)[0].sheet.figure


def number(text):
    return float(text.replace("−", "-"))


def column(table, heading):
    return [row[table.header.index(heading)] for row in table.rows]


def test_a_curve_is_described_by_its_turns_and_its_points():
    figure = drawn(BOWL, {"name": "loss", "ranges": {"w": [2, 8]}})
    assert "The start is at (7, 14)." in figure.description
    assert "falls to (5, 2), then rises" in figure.description
    assert {("4", "5"), ("6", "5"), ("3", "14")} <= set(figure.tables[0].rows)


def test_contours_are_evenly_spaced_and_each_is_located():
    figure = drawn(VALLEY, "contours")
    rings, grid = figure.tables
    levels = sorted(set(map(number, column(rings, "Loss"))))
    assert levels == [levels[0] * times for times in range(1, len(levels) + 1)]
    level, shape, _, right, _, top = rings.rows[0]
    assert shape == "a ring"
    assert number(right[1:-1].split(", ")[0]) == pytest.approx(number(level) ** 0.5, abs=0.1)
    assert number(top[1:-1].split(", ")[1]) == pytest.approx(number(level) ** 0.5 / 2, abs=0.1)
    assert dict(zip(column(grid, "w₂"), column(grid, "w₁ = 2"), strict=True))["1"] == "8"


def test_two_weights_share_a_scale_so_that_angles_are_true():
    ends = re.search(
        r"from (\S+) to (\S+) and w₂ from (\S+) to (\S+)\.", drawn(VALLEY, "contours").description
    )
    left, right, bottom, top = map(number, ends.groups())
    assert (right - left) / (top - bottom) == pytest.approx(380 / 260, rel=0.04)


def test_a_run_is_given_no_more_closely_than_it_can_be_seen():
    figure = drawn(BOWL, {"name": "run", "steps": 3})
    # The weights are 7, 5.8, 5.32 and 5.128.
    assert [cell[1:].split(",")[0] for cell in column(figure.tables[0], "Run")] == ["7", "5.8", "5.3", "5.15"]
    assert "." not in re.search(r'class="track run" d="([^"]*)"', figure.svg)[1]


def test_numbers_that_look_the_same_give_the_same_figure():
    assert drawn(BOWL, "run", optimizer={"lr": 0.1001}) == drawn(BOWL, "run", optimizer={"lr": 0.10011})


def test_the_loss_by_step_takes_any_number_of_weights():
    figure = drawn(THREE, {"name": "loss_by_step", "steps": 2})
    assert column(figure.tables[0], "Run")[::2] == ["14", "0.8"]  # 14 and 14/16


@pytest.mark.parametrize("name", ["run", "loss_by_step"])
def test_nothing_outside_the_frame_is_in_the_source(name):
    figure = drawn(BOWL, {"name": name, "steps": 100, "runs": {"calm": 0.1, "wild": 1000}})
    for outline in re.findall(r'class="(?:track|landscape)[^"]*" d="(M[^"h]*)"', figure.svg):
        for x, y in re.findall(r"([-\d.]+),([-\d.]+)", outline):
            assert 0 <= float(x) <= 380
            assert 0 <= float(y) <= 260
    assert "above" in str(figure.tables[0].rows[1])


def test_a_lone_run_that_diverges_shows_its_first_update():
    # From 7, the rate 1.5 and the gradient 12 lead to −11.
    assert drawn(BOWL, "run", optimizer={"lr": 1.5}).tables[0].rows[1][1].startswith("(−11, ")


def test_a_line_is_cut_where_it_crosses_the_frame():
    line = [(0, 0), (2, 20), (4, 0), (6, 0)]
    assert cropped(line, (0, 5), (0, 10)) == [((0, 0), (1, 10)), ((3, 10), (4, 0), (5, 0))]


@pytest.mark.parametrize("loss", ["ln(w)", "1/w", "0*w + 3", "sqrt(-w)", "exp(w^2)", "-w^2", "abs(w)"])
@pytest.mark.parametrize("name", ["loss", "run", "loss_by_step", "contours"])
def test_an_awkward_loss_is_drawn_or_refused_with_a_reason(loss, name):
    model = BOWL | {"loss": loss}
    if name == "contours":
        model |= {"loss": f"{loss} + 0*b", "weights": {"w": 7, "b": 1}}
    if loss == "sqrt(-w)" and name in ("run", "loss_by_step"):
        with pytest.raises(QuestionError, match="no value at the start"):
            drawn(model, name)
    else:
        figure = drawn(model, name)
        assert fromstring(figure.svg).get("aria-label")
        assert not re.search(r"\b(nan|inf)\b", str(asdict(figure)))


def test_runs_are_lettered_in_every_order_and_the_key_follows():
    found = question(BOWL, WHICH, figure=RUNS).variants(20)
    assert sorted(each.key["p"] for each in found) == list("AABBCC")
    for each in found:
        # From a loss of 14, only the rate 0.35 climbs: to 3·2.2² + 2 = 16.52.
        first = dict(zip("ABC", map(number, each.sheet.figure.tables[0].rows[1][1:]), strict=True))
        assert max(first, key=first.get) == each.key["p"]
        assert [each.mark({"p": letter}).score for letter in "ABC"] == [
            letter == each.key["p"] for letter in "ABC"
        ]
        assert not re.search("timid|steady|reckless|figure:order|0\\.35", str(each.sheet))


def test_runs_that_look_the_same_are_not_served():
    figure = {"name": "loss_by_step", "runs": {"timid": 0.1, "reckless": "eta"}}
    found = question(BOWL, WHICH, figure=figure, parameters={"eta": [0.101, 0.35]}).variants(9)
    assert {each.parameters["eta"] for each in found} == {"0.35"}


def test_a_regrade_may_correct_the_run_that_is_meant_but_not_the_picture():
    old = question(BOWL, WHICH | {"run": "timid"}, figure=RUNS, hide="loss")
    reordered = RUNS | {"runs": dict(reversed(RUNS["runs"].items()))}
    new = question(BOWL, WHICH, figure=reordered, hide="loss")
    assert regrade_obstacle(old, new) == ""
    before = old.variants(1)[0]
    [after] = new.solve([before.parameters])
    assert (after.sheet.figure == before.sheet.figure, after.key == before.key) == (True, False)
    for change in ({"figure": RUNS | {"steps": 4}}, {"figure": RUNS, "loss": "3*(w-4)^2"}):
        assert "the figure" in regrade_obstacle(old, question(BOWL, WHICH, hide="loss", **change))


@pytest.mark.parametrize(
    ("model", "figure", "asked", "message"),
    [
        (BOWL, "contour", ANY, "must be 'loss', 'contours'"),
        (BOWL, "contours", ANY, "Choose `loss` or `run` or `loss_by_step`"),
        (THREE, "run", ANY, "Choose `loss_by_step`"),
        ({}, "loss", ANY, "needs a `loss`"),
        (BOWL | {"weights": ["w"]}, "run", ANY, "needs a start"),
        (BOWL | {"optimizer": "gd"}, "run", ANY, "needs a learning rate"),
        (BOWL, {"name": "loss", "steps": 2}, ANY, "draws no run"),
        (BOWL, {"name": "run", "steps": 101}, ANY, "from 1 to 100"),
        (BOWL, {"name": "run", "step": 2}, ANY, "Did you mean `steps`"),
        (BOWL, {"name": "run", "runs": {"a": -1}}, ANY, "above 0"),
        (BOWL, {"name": "run", "runs": dict.fromkeys("abcdef", 0.1)}, ANY, "limit of 5"),
        (BOWL, {"name": "loss", "ranges": {"v": [0, 1]}}, ANY, "must be a weight"),
        (BOWL, {"name": "loss", "ranges": {"w": [1, 0]}}, ANY, "doesn't go upwards"),
        (BOWL, "run", WHICH, "needs several runs"),
        (BOWL, RUNS, WHICH | {"run": "reckles"}, "Did you mean `reckless`"),
        (BOWL, RUNS, WHICH | {"prompt": ""}, "must say which run"),
    ],
)
def test_a_fault_is_named(model, figure, asked, message):
    with pytest.raises(QuestionError, match=re.escape(message)):
        question(model, asked, figure=figure).variants(1)


def test_the_shipped_question_on_the_shape_of_rings_always_has_a_whole_one():
    path = Path(questions.__file__).parent / "bank/figures/steep-and-shallow.yaml"
    for each in load_question(path.read_bytes()).variants(24):
        assert each.sheet.figure.tables[0].rows[0][1] == "a ring", each


@pytest.mark.parametrize(
    ("changes", "figure", "wanted"),
    [
        ({}, {"name": "run", "runs": {"a": 0.005, "b": 0.1, "c": 0.2}}, {"start", "A", "B", "C"}),
        ({}, {"name": "run", "runs": {f"r{n}": n / 1000 for n in range(1, 6)}}, {"start", *"ABCDE"}),
        ({}, {"name": "loss_by_step", "runs": {f"r{n}": 0.1 + n / 1000 for n in range(5)}}, set("ABCDE")),
        ({"optimizer": {"lr": 0.235}}, {"name": "run", "steps": 12}, set("01234")),
    ],
    ids=["a-short-run", "five-short-runs", "five-alike", "a-zigzag"],
)
def test_no_label_is_printed_over_another(changes, figure, wanted):
    texts = fromstring(drawn(VALLEY, figure, **changes).svg).findall("{*}text[@paint-order]")
    labels = [(each.text, float(each.get("x")), float(each.get("y"))) for each in texts]
    assert wanted <= {text for text, *_ in labels}
    for (one, x, y), (other, other_x, other_y) in combinations(labels, 2):
        assert abs(x - other_x) > 5 * len(one + other) or abs(y - other_y) > 15, (one, other)
