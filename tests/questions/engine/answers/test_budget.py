"""A whole submission has one budget of work."""

from fractions import Fraction

from questions import engine
from questions.engine.marking.numbers import numbers

PARTS = "".join(f"  - {{name: p{n}, ask: formula, answer: x, prompt: Say.}}\n" for n in range(26))
QUESTION = f"slug: many\ntitle: Many\nprompt: Simplify.\nsymbols: [x]\nparts:\n{PARTS}"
LONG = "x" + "+x-x" * 400


def statuses(variant, text):
    return [each.status for each in variant.results(dict.fromkeys(variant.key, text)).values()]


def test_what_is_past_the_budget_goes_to_staff_and_is_the_same_each_time():
    variant = engine.load_question(QUESTION).variant()
    first = statuses(variant, LONG)
    marked = first.count("correct")
    assert 2 <= marked < 26
    assert first == ["correct"] * marked + ["awaiting_staff"] * (26 - marked)
    assert statuses(variant, LONG) == first
    assert statuses(variant, "(2x + 2)/2 - 1") == ["correct"] * 26


def test_a_field_that_was_accepted_unread_is_never_marked_wrong():
    variant = engine.load_question(QUESTION).variant()
    answers = {**dict.fromkeys(variant.key, LONG), "p25": "x +"}
    assert variant.read({"p25": "x +"})["p25"].problem
    assert not variant.read(answers)["p25"].problem
    assert variant.results(answers)["p25"].status == "awaiting_staff"


def test_follow_through_reads_no_cell_past_the_budget(monkeypatch):
    table = "weights: {w: 1}\nloss: (w - 9)^2\noptimizer: {name: gd, lr: 0.02}\n"
    source = f"slug: t\ntitle: T\nprompt: Run.\n{table}parts: [{{name: t, ask: trace, steps: 20}}]"
    variant, read = engine.load_question(source).variant(), []
    monkeypatch.setattr(numbers, "read_number", lambda text, **options: read.append(text) or Fraction(7))
    marked = [each for each in statuses(variant, "pi" + "*1" * 900) if each != "awaiting_staff"]
    assert len(read) == len(marked) == 6  # each costs 17,620 of the 100,000
