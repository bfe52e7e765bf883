import pytest
from markupsafe import escape

from gradeserver.web.pages.playground_page import MOST_STEPS, PRESETS
from questions.engine import OPTIMIZERS
from questions.engine.plotting.layout import HEIGHT, WIDTH, draw, ticks
from questions.engine.plotting.plot import Plot, Step
from tests.gradeserver.web.browsing import words


def test_the_ball_steps_down_the_bowl(student):
    # The gradient at 0 is 1.7(0 - 1.3) = -2.21, so w goes to 1.105, where the loss is 0.85(0.195)² + 0.45.
    page = student.get("/playground/?loss=bowl&w=0&rate=0.5&steps=1")
    assert '<th scope="row">1</th><td>1.105</td><td>0.482321</td>' in page.text


@pytest.mark.parametrize("loss", PRESETS)
def test_every_optimizer_runs_on_every_loss_even_when_it_blows_up(student, loss):
    for name, optimizer in OPTIMIZERS.items():
        query = {"loss": loss, "optimizer": name, "rate": PRESETS[loss].highest_rate, "steps": MOST_STEPS}
        page = student.get("/playground/", query)
        assert f"<h2>{escape(optimizer.title)}</h2>" in page.text
        assert "nan" not in page.text


@pytest.mark.parametrize(
    ("query", "diverged"),
    [
        # Plain descent diverges above 2 over the curvature: 2/1.7 = 1.176 in the bowl, 2/4.7 = 0.426 in the ravine.
        ("loss=bowl&rate=1.175", False),
        ("loss=bowl&rate=1.18", True),
        ("loss=bowl&rate=1.4&steps=1", True),
        ("loss=bowl&rate=1.4&steps=0", False),
        ("loss=ravine&rate=0.425", False),
        ("loss=ravine&rate=0.44", True),
        ("loss=wells&rate=0.6&steps=60", True),
        # Momentum raises that by 1 + β, to 2.24. Its first step still overshoots to a higher loss.
        ("loss=bowl&optimizer=momentum&beta=0.9&rate=1.4&steps=1", False),
        # Adam's first step is as long as its rate, however near the minimum it starts.
        ("loss=bowl&optimizer=adam&w=1.35&rate=1.4&steps=1", False),
    ],
)
def test_a_run_that_will_not_come_back_is_said_to_have_diverged(student, query, diverged):
    assert ("Diverged" in words(student.get(f"/playground/?{query}"))) == diverged


@pytest.mark.parametrize(
    ("query", "told"),
    [
        ("rate=nan", "Learning rate: Enter a number"),
        ("steps=61", "Steps: Ensure this value is less than or equal to 60"),
        ("w=1e9", "Start of w: Ensure this value is less than or equal to 6"),
        ("optimizer=lion", "lion is not one of the available choices"),
        ("&".join(f"optimizer={name}" for name in OPTIMIZERS), "Choose at most 4"),
    ],
)
def test_a_bad_setting_is_named(student, query, told):
    assert told in words(student.get(f"/playground/?{query}"))


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0, 10, [0, 2, 4, 6, 8, 10]),
        (-3.5, 6, [-2, 0, 2, 4, 6]),
        (7.55, 7.8, [7.55, 7.6, 7.65, 7.7, 7.75, 7.8]),
        (1, 1, [1]),
    ],
)
def test_ticks_are_round(low, high, expected):
    assert ticks(low, high) == pytest.approx(expected)


def test_steps_are_placed_with_up_as_up_and_a_far_one_keeps_its_direction():
    points = [(0, 0), (10, 5), None, (5, 5), (5, 1e200)]
    steps = tuple(Step(number, (0,), None, point) for number, point in enumerate(points))
    [track] = draw(Plot("curve", ("w",), ("w", "loss"), (0, 10), (0, 5), (), (), steps)).tracks
    assert track.outline == f"M0,{HEIGHT} {WIDTH},0M{WIDTH // 2},0 0,-10000"
    assert track.leaves
    assert track.ball is None
