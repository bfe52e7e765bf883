"""Files that load but can't be saved. A version that was stored with the same fault still marks."""

import pytest

from questions.engine import QuestionError, load_question, load_stored, problems_in

HUBER = "min(abs(w), 1)*(abs(w) - min(abs(w), 1)/2)"


def file(*lines, title="A title", parts="{name: p, ask: number, answer: 1}"):
    return "\n".join(["slug: s", f"title: {title}", "prompt: Go.", *lines, f"parts: [{parts}]"])


def run(loss, start, lr=0.5, ask="update"):
    lines = f"loss: {loss}", f"weights: {{w: {start}}}", f"optimizer: {{lr: {lr}}}"
    return file(*lines, parts=f"{{name: p, ask: {ask}}}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "key", "cause"),
    [
        (file(title="Problem #3"), "title", "`#3` would be lost"),
        (file(title="Δ𝑤 and the # of rows"), "title", "`# of rows`"),
        (file("parameters: {eta: [0,01, 0,05]}"), "parameters.eta", "Write `0.01`"),
        (file("parameters: {eta: [0,1, 0,5, 1]}"), "parameters.eta", "Write `0.1`"),
        (file("parameters: {m: [1,000, 2,500]}"), "parameters.m", "`1000`"),
        (file("data: {x: [1,5, 2,5]}"), "data.x", "Write `1.5`"),
        (file("parameters: {x: 2-6}"), "parameters.x", "`{from: 2, to: 6}`"),
        (file("parameters: {x: [-1 – 0.5, 3]}"), "parameters.x", "`{from: -1, to: 0.5}`"),
        (run("max(0, 1 - w)", 1), "parts.0", "kink"),
        (run("abs(w)", 0.5, ask="update, steps: 2"), "parts.0", "kink"),
        (run("relu(w)", 0, ask="slope"), "parts.0", "kink"),
        (run("max(0, 1 - w)", 1, ask="number, answer: '3*diff(L, w)'"), "parts.0", "kink"),
        (run("w^4/4 - w^2/2", 0.3, lr=1.9, ask="update, steps: 400"), "parts.0", "chaotic"),
        (run("abs(w)", 1, ask="behaviour"), "parts.0", "kink"),
    ],
)
def test_it_is_refused_when_saved_but_loads_when_stored(text, key, cause):
    for saved in (text, text.encode(), ("\ufeff" + text).replace("\n", "\r\n")):
        with pytest.raises(QuestionError) as refusal:
            load_question(saved)
        assert (refusal.value.key, cause in refusal.value.cause) == (key, True)
    assert [problem.key for problem in problems_in(text)] == [key]
    [found] = load_stored(text).variants(1)
    assert found.mark(found.key).score == 1


@pytest.mark.parametrize(
    "text",
    [
        file(title="'Problem #3'"),
        file(title="A title  # and a comment"),
        file("parameters:", "  x: 2 #fixed"),
        file("parameters: {x: [1,2,3], y: [1,2], z: [0.5,0.25], v: [10, 20]}"),
        file("parameters: {x: 1-0.9, y: (2 - 6)}"),
        run("max(0, 1 - w)", 0.5),  # it ends on the kink, but takes no gradient there
        run("max(0, 1 - w)", 1, ask="loss"),
        run("w^4/4 - w^2/2", 0.3, lr=0.5, ask="update, steps: 400"),
        run("abs(w)", 1, ask="steps_needed, within: 0.1"),
    ],
)
def test_what_has_one_reading_is_accepted(text):
    assert load_question(text).slug == "s"
    assert problems_in(text) == []


@pytest.mark.parametrize(
    ("loss", "key"), [(HUBER, "0.5"), ("max(0, 1 - w)^2", "1"), ("w*abs(w - 1)^1.5", "1")]
)
def test_pieces_that_meet_smoothly_make_no_kink(loss, key):
    survey = load_question(run(loss, 1)).survey(1)
    assert survey.variants[0].key == {"p.w": key}
    assert "kink" not in " ".join(survey.warnings)


def test_a_stored_rate_of_the_weights_stays_constant_where_a_part_needs_that():
    text = run("w^2", 4, lr="1/w", ask="ratio")
    assert "constant rate" in problems_in(text)[0].cause
    assert load_stored(text).variant().key == {"p": "0.5"}
