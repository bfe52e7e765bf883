import pytest

from questions.engine import Field, QuestionError
from tests.questions.engine.building import (
    BOWL,
    LINE_FIT,
    ONE_SAMPLE,
    SAMPLE_NUMBERS,
    part,
    question,
    variant,
)

LETTERS = {
    "parameters": {"a": [3, 4], "c": [-5, 6], "d": [2, 3]},
    "weights": {"w": 1},
    "optimizer": {"lr": 0.1},
}


def givens(holder):
    return {given.label: given.text for given in holder.givens}


def sheet_of(**changes):
    return (
        question(LETTERS | {"loss": "w^2"}, part("update"), **changes)
        .variant({"a": 3, "c": -5, "d": 2})
        .sheet
    )


def test_everything_needed_is_stated():
    sheet = variant(
        LINE_FIT, part("update"), optimizer={"lr": "2/15", "batches": [[1], [3, 4]]}, notation={"lr": "alpha"}
    ).sheet
    stated = givens(sheet)
    assert list(stated) == ["Loss", "Start", "Update rule", "Settings", "Batches"]
    assert (stated["Start"], stated["Settings"]) == ("$w_{0} = 8$", r"$\alpha = \frac{2}{15}$")
    assert "row 1, then rows 3 and 4" in stated["Batches"]
    assert sheet.data.rows[2] == ("3", "$3$", "$31$")


def test_hidden_things_are_withheld_but_the_settings_are_not():
    stated = givens(variant(BOWL, part("update"), hide=["loss", "rule"]).sheet)
    assert stated == {"Start": "$w_{0} = 7$", "Optimizer": "Gradient descent", "Settings": r"$\eta = 0.1$"}


def test_a_part_states_only_what_it_changes():
    first, second = variant(BOWL, part("update"), part("update", "q", optimizer={"lr": 0.2})).sheet.parts
    assert (givens(first), givens(second)) == ({}, {"Settings": r"$\eta = 0.2$"})


def test_parts_may_each_say_whether_adam_is_corrected():
    parts = [part("update", name, optimizer={"bias_correction": name == "yes"}) for name in ("yes", "no")]
    sheet = variant(BOWL, *parts, optimizer={"name": "adam", "lr": 0.1}).sheet
    assert [givens(each)["Update rule"].split(":")[0] for each in sheet.parts] == [
        "Adam with bias correction",
        "Adam without bias correction",
    ]


def test_the_loss_keeps_the_letters_that_the_prompt_introduces():
    assert "(wx - y)" in givens(variant(ONE_SAMPLE, part("update")).sheet)["Loss"]
    assert "(4w - 3)" in givens(variant(ONE_SAMPLE, part("update"), prompt="Go.").sheet)["Loss"]
    assert givens(sheet_of(loss="a*(w - c)^2"))["Loss"] == "$L(w) = 3(w + 5)^{2}$"


@pytest.mark.parametrize(
    ("changes", "shown"),
    [
        ({"loss": "a*(w - c)^2"}, "ac"),
        ({"loss": "1/2*a*w^2 + d"}, "ad"),
        ({"loss": "a*w^2 - 2*a*c*w"}, "a"),
        ({"loss": "a*(w - c)^2", "hide": ["loss"], "prompt": "{{ a }} and {{ 2*c }}"}, "a"),
        ({"loss": "a*c*w^2", "prompt": "$c = {{ c }}$"}, "ac"),
        ({"weights": {"w": "c + d"}}, ""),
        ({"weights": {"w": "c"}, "optimizer": {"lr": "a/(1 + t)"}}, "ac"),
        ({"data": {"y": ["a", "c + d"]}}, "a"),
    ],
)
def test_parameters_holds_just_what_can_be_read_off_the_page(changes, shown):
    assert "".join(sheet_of(**changes).parameters) == shown


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("{{ c }} and {{a/9}}", "-5 and 1/3"),
        ("$w - {{ c }}$, ${{ c }}^2$", "$w - (-5)$, $(-5)^2$"),
        (r"$\frac{{{ a }}}{2}$, $w^{{ 4*a }}$, ${{ a/9 }}$", r"$\frac{3}{2}$, $w^{12}$, $\frac{1}{3}$"),
        ("`$` {{ 0.1*a }} {% if x %}", "`$` 0.3 {% if x %}"),
    ],
)
def test_values_are_substituted_into_text(prompt, expected):
    assert sheet_of(prompt=prompt).prompt == expected


def test_a_traces_table_gives_the_start_and_holds_each_field_once():
    [sheet] = variant(LINE_FIT, part("trace", steps=2)).sheet.parts
    cells = [[cell.name if isinstance(cell, Field) else cell for cell in row] for row in sheet.table.rows]
    assert cells == [
        ["0", "$8$", "p.0.grad_w", "p.0.loss"],
        ["1", "p.1.w", "p.1.grad_w", "p.1.loss"],
        ["2", "p.2.w", "", ""],
    ]


def test_a_solution_shows_the_substitution_the_arithmetic_and_the_conclusion():
    [solution] = variant(ONE_SAMPLE, part("update")).solution()
    assert solution.steps[-3:] == (
        r"$$g_{0} = (0.5 \times 4 - 3) \times 4 = -4$$",
        r"$$w_{1} = 0.5 - 0.05 \times (-4) = 0.5 + 0.2 = 0.7$$",
        "So $w_{1} = 0.7$.",
    )


def test_parameters_come_back_as_plain_text_and_solve_to_the_same_key():
    model = {"parameters": {"a": ["2/15", "sqrt(2)", "1e-3"], "b": "a^2"}, "prompt": "{{ b }}"}
    asked = question(model, part("number", answer="b*a^2", figures=3))
    variants = sorted(asked.variants(9), key=lambda found: found.parameters["a"])
    assert [found.parameters["a"] for found in variants] == ["0.001", "1.414213562373095", "2/15"]
    assert asked.variant(variants[1].parameters).key == {"p": "4"}


@pytest.mark.parametrize("change", [{"x": "four"}, {"x": "1/0"}, {"x": None}])
def test_a_parameter_that_is_not_a_number_is_refused(change):
    numbers = {name: text for name, text in (SAMPLE_NUMBERS | change).items() if text}
    with pytest.raises(QuestionError, match=r"parameters\.x"):
        question(ONE_SAMPLE, part("update")).variant(numbers)


def test_an_author_may_label_an_answer_and_say_why():
    found = variant(
        ONE_SAMPLE, part("number", answer="w*x", label="Guess $p$", why="It predicts ${{ x }}w$.")
    )
    [field] = found.sheet.parts[0].fields
    assert (field.label, field.spoken_label) == (r"$\text{Guess }p$", "Guess p")
    assert found.solution()[0].steps[:2] == ("It predicts $4w$.", r"$$\text{Guess }p = 0.5 \times 4 = 2$$")


def test_a_completed_square_is_read_off_and_any_other_loss_is_differentiated():
    assert "never negative" in variant(BOWL, part("minimum")).solution()[0].steps[0]
    assert "Differentiating" in variant(BOWL, part("minimum"), loss="w^2 + (w - 2)^2").solution()[0].steps[0]


def test_a_solution_uses_the_definitions_and_writes_relus_slope_as_a_switch():
    model = {"define": {"h": "relu(2*a)"}, "loss": "(b*h - 1)^2", "weights": {"a": 1, "b": 3}}
    steps = "\n".join(variant(model, part("slope")).solution()[0].steps)
    assert r"\mathbf{1}[2a > 0]" in steps
    assert "2(bh - 1)h" in steps
    assert "sign" not in steps


def test_variants_of_one_pool_share_only_what_they_agree_on():
    asked = question(
        ONE_SAMPLE,
        part("trace", steps=2, decimals="x"),
        part("number", "k", answer="n"),
        prompt="{{ n }}",
        data={"z": ["y", 1]},
    )
    sets = [SAMPLE_NUMBERS | change for change in ({}, {"x": "2"}, {"y": "1"}, {"w0": "1"}, {"eta": "0.01"})]
    assert [found.sheet for found in asked.solve(sets)] == [asked.variant(numbers).sheet for numbers in sets]


def test_a_table_starts_from_its_own_variants_state():
    optimizer = {"name": "momentum", "lr": 0.1, "state": {"v": "push"}}
    model = {"parameters": {"push": [1, 2]}, "loss": "w^2", "weights": {"w": 7}, "optimizer": optimizer}
    asked = question(model, part("trace", steps=2, columns=["state", "weights"]))
    first_rows = [found.sheet.parts[0].table.rows[0] for found in asked.solve([{"push": "1"}, {"push": "2"}])]
    assert first_rows == [("0", "$1$", "$7$"), ("0", "$2$", "$7$")]


def test_a_parameter_that_only_fills_an_option_is_not_named():
    options = [{"text": "{{ right }}", "correct": True}, {"text": "{{ right + 1 }}"}]
    found = variant({"parameters": {"right": 5}}, part("choice", options=options))
    assert found.sheet.parameters == {}


def test_the_width_of_a_range_does_not_give_its_key_away():
    found = variant({"parameters": {"a": 7.34}}, part("number", answer="a", range=["0.99*a", "1.01*a"]))
    assert found.sheet.parts[0].fields[0].instruction == "A number, to within 0.05"


@pytest.mark.parametrize(("loss", "gradient"), [("sum((w*x - y)^2)", "-20"), ("sum((w*x - y)^2)/n", "-10")])
def test_the_sheet_says_how_a_batch_is_summed(loss, gradient):
    found = variant(LINE_FIT, part("slope"), loss=loss, optimizer={"lr": 0.01, "batches": [[1, 2]]})
    assert found.key == {"p.w": gradient}
    assert "each sum runs over the batch alone, and $n$ is the batch's size" in found.sheet.givens[-1].text
