import base64
from fractions import Fraction

import pytest

from questions import engine
from questions.templatetags.maths import markdown
from tests.questions.exchange.samples import (
    answer,
    datasets,
    imported,
    passes,
    question,
    quiz,
    read,
    text,
    variant_of,
)
from tests.support.images import image_file


def prompt_html(html, **more):
    found = imported("essay", html, **more)
    return markdown(variant_of(found).sheet.prompt).strip(), " ".join(found.notes)


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        (r"<p>\(a_1 &lt; b*c*d\)</p>", '<p><span class="math inline">a_1 &lt; b*c*d</span></p>'),
        (r"x \[\frac{{a}}{2}\]", r'<p>x <span class="math block">\frac{ {a}}{2}</span></p>'),
        ("$5 or $x, 2*3*4, a_b_c, {{ k }}", "<p>$5 or $x, 2*3*4, a_b_c, {{ k }}</p>"),
        ("10<sup>3</sup>", '<p>10<span class="math inline">{}^{ 3 }</span></p>'),
        ("<p>1. <b>Bold</b><br></p><p><br></p><p>a<b</p>", "<p>1. <strong>Bold</strong></p>\n<p>a&lt;b</p>"),
        ("<code>s = {{1}}</code>", "<p><code>s = {\N{WORD JOINER}{1}}</code></p>"),
        ("one<br>two", "<p>one<br>\ntwo</p>"),
        ("&lt;b&gt;![x](y.png) &amp;amp;", "<p>&lt;b&gt;![x](y.png) &amp;amp;</p>"),
        ("<pre>w -= lr * g  # $1</pre>", "<pre><code>w -= lr * g  # $1\n</code></pre>"),
    ],
)
def test_a_text_reads_as_it_did_in_moodle(html, shown):
    assert prompt_html(html) == (shown, "")


@pytest.mark.parametrize(
    ("html", "note"),
    [
        ("<script>alert(1)</script>", "script is left out"),
        ('<a href="javascript:alert(1)">go</a>', "link"),
        ('<img src="x.png" onerror="alert(1)">', "x.png is left out"),
        ('<svg onload="alert(1)"></svg>', "svg"),
        ('<span style="display: none">alert</span>', "Hidden"),
        ('<audio controls><source src="@@PLUGINFILE@@/a.mp3">alert</audio>', "a.mp3"),
    ],
)
def test_what_is_harmful_or_cannot_be_shown_is_left_out_and_said(html, note):
    shown, notes = prompt_html(f"Why? {html}")
    assert shown.startswith("<p>Why?")
    assert "alert" not in shown
    assert note in notes


def test_a_table_keeps_its_cells_though_their_maths_has_bars():
    shown, _ = prompt_html(r"<table><tr><td>a|b</td><td>\(|x| + \|w\|\)</td></tr></table>")
    assert '<th>a|b</th>\n<th><span class="math inline">|x| + \\|w\\|</span></th>' in shown


def test_embedded_and_pasted_images_come_in():
    red, blue = (base64.b64encode(image_file(colour)).decode() for colour in ("red", "blue"))
    found = imported(
        "essay",
        f'<img src="@@PLUGINFILE@@/a%20b.png?time=1" alt="A [red] bowl"><img src="data:image/png;base64,{blue}">',
        files=f'<file name="a b.png" path="/" encoding="base64">{red}</file>',
    )
    assert [each.content for each in found.images] == [image_file("red"), image_file("blue")]
    assert 'alt="A [red] bowl"' in markdown(variant_of(found).sheet.prompt)
    assert "no alt text" in found.notes[0]


def test_a_choice_keeps_its_key_feedback_and_category_and_says_that_it_loses_its_weights():
    category = '<question type="category"><category><text>$course$/top/ML/A//B</text></category></question>'
    options = answer("Up", 50, "Half."), answer("Down", 100, "Yes."), answer("Stay", 0)
    [found] = read(
        quiz(category, question("multichoice", "Which?", *options, text("generalfeedback", "So.")))
    )
    variant = variant_of(found)
    assert [passes(variant, each) for each in "abc"] == [False, True, False]
    assert variant.solution()[0].steps[:3] == ("So.", "**Right:** Down. Yes.", "**Wrong:** Up. Half.")
    assert engine.read_spec(found.source)["topics"] == ["ML", "A/B"]
    assert "partial credit" in found.notes[0]


def test_a_numerical_question_passes_both_ends_and_nothing_more():
    found = imported("numerical", "Pi?", answer("3,14", tolerance="0.01"), answer(3, 25, "Too rough."))
    variant = variant_of(found)
    assert [passes(variant, each) for each in ("3.1299", "3.13", "3.15", "3.1501")] == [
        False,
        True,
        True,
        False,
    ]
    rough = variant.mark({"answer": "3"})
    assert (rough.score, rough.fields["answer"].message) == (Fraction(1, 4), "Too rough.")


def test_partial_credit_for_a_wider_tolerance_is_said_to_be_lost_and_its_feedback_is_kept():
    found = imported("numerical", "Year?", answer(1847), answer(1847, 50, "Close.", 2), answer("*", 0, "No."))
    assert "partial credit" in found.notes[0]
    why = "If you answered about 1847: Close.\n\nIf you answered anything else: No."
    assert variant_of(found).solution()[0].steps[0] == why


def test_right_answers_whose_tolerances_touch_pass_together():
    variant = variant_of(imported("numerical", "?", answer(2.1, tolerance=0.05), answer(2.2, tolerance=0.05)))
    assert [passes(variant, each) for each in ("2.04", "2.05", "2.25", "2.26")] == [False, True, True, False]


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        (("shortanswer", "Name?", answer("Adam")), "short answer"),
        (("ddwtos", "Drag"), "ddwtos"),
        (("numerical", "Root?", answer(2), answer(-2)), "several different numbers"),
        (("numerical", "Any?", answer("*")), "no right number"),
        (("numerical", "?", answer("1e999999999")), "not a number"),
        (("multichoice", "?", answer("a"), answer("b"), answer("c", 0)), "several options"),
        (("calculated", "{a}", answer("{a}^2"), datasets(a=[2, 3])), "^ is not a power"),
        (("calculated", "{a}", answer("{a}*{b}"), datasets(a=[2, 3])), "{b} has no values"),
        (("calculated", "{a}", answer("__import__('os')"), datasets(a=[2])), "can't be read"),
        (("cloze", "{1:NM:=2"), "never closed"),
        (("essay", "<div>" * 200), "nested"),
    ],
)
def test_a_question_that_would_change_its_meaning_is_skipped_and_the_rest_come_in(parts, reason):
    skipped, found = read(quiz(question(*parts), question("essay", "Why?", name="Next")))
    assert reason in skipped.reason
    assert found.title == "Next"


# At a = -7.5 and b = 2, by PHP's rules.
@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("{a}**2 - -{b}**2", 60.25),
        ("{b}/{a}/2*3 - ({a} - {b})", 9.1),
        ("round({a})", -8),
        ("round({a}/{b}, 1)", -3.8),
        ("{a} % 4.9", -3),
        ("fmod({a}, {b})", -1.5),
        ("log(8, {b}) + log10(100) + LOG(exp(1))", 6),
        ("pow({b}, -1) + max({a}, 1, {b})", 2.5),
        ("rad2deg(atan2(-{b}, -2))", -135),
        ("{a} > 0 ? 1 : ({b} == 2 ? 5 : 6)", 5),
        ("({a} < {b})*3 + 1e1*sin(pi()/2)", 13),
    ],
)
def test_a_formula_means_what_it_means_in_php(formula, value):
    found = imported("calculated", "{a} {b}", answer(formula, tolerance=0.001), datasets(a=[-7.5], b=[2]))
    assert float(Fraction(variant_of(found).key["answer"])) == pytest.approx(value)


def test_wildcards_stay_in_the_sets_that_the_teacher_made():
    sides = {"x": range(3, 363, 3), "pi": range(4, 484, 4)}
    html = r"\(\frac{{x}}{y}\), {pi} and {={x}+1}"
    found = imported("calculated", html, answer("sqrt({x}*{x} + pow({pi}, 2))"), datasets(**sides))
    variants = engine.load_question(found.source).variants(400)
    assert {(each.sheet.prompt, each.key["answer"]) for each in variants} == {
        (rf"$\frac{{{3 * n}}}{{y}}$, {4 * n} and {3 * n + 1}", str(5 * n)) for n in range(1, 121)
    }


@pytest.mark.parametrize(("kind", "low", "high"), [(1, -12.5, -7.5), (2, -10.25, -9.75), (3, -12.5, -8)])
def test_each_kind_of_tolerance_keeps_its_ends(kind, low, high):
    variant = variant_of(
        imported("calculated", "{a}", answer("-{a}", tolerance=0.25, kind=kind), datasets(a=[10]))
    )
    assert [passes(variant, str(each)) for each in (low - 0.01, low, high, high + 0.01)] == [
        False,
        True,
        True,
        False,
    ]


def test_a_set_whose_key_moodle_gets_otherwise_is_left_out_and_said():
    # In floats, 0.29*100 is just under 29.
    found = imported("calculated", "{a}", answer("floor({a}*100)"), datasets(a=[0.29, 0.25, 0.5]))
    assert {each.key["answer"] for each in engine.load_question(found.source).variants(9)} == {"25", "50"}
    assert "1 of its 3 sets" in found.notes[0]


def test_a_cloze_has_a_part_for_each_gap_with_its_weight():
    found = imported(
        "cloze", r"A {2:NM:=1.5:0.1#Good~%0%3} B {:MCVS:up~=\(x_{1\}\)#It&#39;s so} C {1:SA:=Adam}"
    )
    variant = variant_of(found)
    assert markdown(variant.sheet.prompt) == "<p>A __(a)__ B __(b)__ C __(c)__</p>\n"
    assert [each.text for each in variant.sheet.parts[1].fields[0].options] == ["up", "$x_{1}$"]
    assert variant.mark({"a": "1.6"}).score == Fraction(1, 2)
    assert variant.mark({"b": "b"}).score == Fraction(1, 4)
    assert "marked by staff" in found.notes[0]


def test_an_essay_has_its_grader_s_notes_as_a_rubric():
    found = imported("essay", "Why?", text("graderinfo", "<ul><li>Overshoots</li><li>Grows</li></ul>"))
    assert engine.load_question(found.source).rubric("answer") == ("Overshoots", "Grows")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ('<!DOCTYPE q [<!ENTITY a "b">]><quiz>&a;</quiz>', "entities"),
        ("<quiz><question>", "well-formed"),
        ("<html/>", "isn't Moodle XML"),
        ("<quiz/>", "no questions"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(content, reason):
    [skipped] = read(content)
    assert reason in skipped.reason


GIFT = r"""$CATEGORY: $course$/top/Week 1

// [tag:rates]
::Way::Is \\(a \= \\frac\{1\}\{2\}\\) small? {=Yes#Quite. ~No ####Halves are.}

::Truth::It converges.{F#It doesn't.#Right.}

::Range::Pick {#1..2} now.

::Close::Pi?{#=3.14:0.01#Good =%50%3:0.2}

::Several::Which?{~%50%a ~%50%b ~%-100%c}

Explain.{}

::Pairs::Match.{=a -> b =c -> d}

::Open::Oops {=a ~b
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_gift_gives_each_kind_of_question(encoding):
    *found, pairs, unclosed = read(GIFT.replace("\n", "\r\n").encode(encoding), "bank.txt")
    way, truth, between, close, several, essay = map(variant_of, found)
    assert way.sheet.prompt == r"Is $a = \frac{1}{2}$ small?"
    assert engine.read_spec(found[0].source)["topics"] == ["Week 1", "rates"]
    assert way.solution()[0].steps[:2] == ("Halves are.", "**Right:** Yes. Quite.")
    assert truth.solution()[0].steps == ("**Right:** False. Right.", "**Wrong:** True. It doesn't.")
    assert [passes(between, each) for each in ("0.99", "1", "2", "2.01")] == [False, True, True, False]
    assert [passes(close, each) for each in ("3.15", "3")] == [True, False]
    assert several.key == {"answer": "a,b"}
    assert essay.sheet.parts[0].fields[0].kind == "text"
    assert "matching" in pairs.reason
    assert "don't match" in unclosed.reason


def test_names_in_another_alphabet_keep_slugs_of_their_own_from_file_to_file():
    names = ["अवरोहण 1", "梯度 1", "η 1", "β 1", "अवरोहण 1"]
    slugs = [imported("essay", "Why?", name=name).slug for name in names]
    assert (len(set(slugs)), slugs[0]) == (4, slugs[-1])
    assert imported("essay", "Why?", name="Déjà vu").slug == "deja-vu"
