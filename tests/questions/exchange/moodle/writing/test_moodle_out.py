import base64
import re
from xml.etree.ElementTree import fromstring

import pytest

from questions.exchange.importing import install_shipped_bank
from questions.exchange.moodle.writing.moodle_xml import export_for_moodle
from questions.images.pictures import read_picture
from questions.images.storing import store_images
from questions.versions.banks import default_bank
from questions.versions.publishing import add_question
from tests.questions.exchange.samples import passes, read, variant_of
from tests.support import specs
from tests.support.images import image_file

# The gradient at 1 is 6(1 - 5) = -24, so one update ends at 1 + 2.4 = 3.4, and ascent at -1.4.
STEP = """\
slug: step
title: A step, 1/2
loss: 3*(w - 5)^2
weights: {w: 1}
optimizer: {lr: 0.1}
prompt: Is $w < 2$ worth $5?
parts:
  - {name: next, ask: update}
"""


@pytest.fixture
def export(school):
    def export(*sources, variants=3):
        bank = default_bank(school.teacher.user)
        for source in sources:
            add_question(bank, source, None)
        made = export_for_moodle(bank, variants)
        return made, fromstring(made.xml).findall("question")

    return export


def test_a_number_has_its_tolerance_its_solution_and_each_mistake_as_feedback(export):
    made, (category, question) = export(STEP)
    assert category.findtext("category/text") == "$course$/top/teacher's questions/A step, 1//2"
    assert question.findtext("questiontext/text").startswith(r"<p>Is \(w &lt; 2\) worth $5?</p>")
    assert "3.4" in question.findtext("generalfeedback/text")
    answers = {each.findtext("text"): each for each in question.findall("answer")}
    assert [text for text, each in answers.items() if each.get("fraction") == "100"] == ["3.4"]
    assert float(answers["3.4"].findtext("tolerance")) == pytest.approx(0.005)
    assert answers["-1.4"].findtext("feedback/text")
    assert made.not_carried == []


def test_each_question_is_a_category_of_different_variants(export):
    made, elements = export(specs.UPDATE)
    assert [each.get("type") for each in elements] == ["category", "cloze", "cloze", "cloze"]
    assert len({each.findtext("questiontext/text") for each in elements[1:]}) == made.variants == 3


def test_what_moodle_cannot_mark_is_listed_and_never_a_short_answer(export):
    made, elements = export(STEP + "  - {name: grad, ask: gradient}\n", specs.EXPLAIN)
    listed = {each.what: each.questions for each in made.not_carried}
    assert listed["Moodle can't mark a formula, so it is shown but earns no marks"] == ["step (grad)"]
    assert [each.findtext("graderinfo/text") for each in elements if each.get("type") == "essay"] != [None]
    assert "SHORTANSWER" not in made.xml.upper()


def test_a_student_who_rounds_between_updates_is_right_in_moodle_too(export):
    # w becomes -2w. From 0.333 that is -0.666, 1.332, -2.664; rounded each time, -0.67, 1.34, -2.68.
    source = STEP.replace("3*(w - 5)^2", "15*w^2").replace("{w: 1}", "{w: 0.333}")
    _, (_, question) = export(source.replace("ask: update", "ask: update, steps: 3"))
    right = {each.findtext("text") for each in question.findall("answer") if each.get("fraction") == "100"}
    assert {"-2.664", "-2.68"} <= right


def test_a_cloze_comes_back_with_its_weights_options_and_images(export):
    store_images([picture := read_picture("c.png", image_file())])
    options = r"[{text: '$\{a\}~ #1 < b$', correct: true}, {text: '=![Bowl](NAME) & so'}]"
    more = f"  - {{name: way, ask: choice, points: 3, why: '![Path](NAME)', options: {options}}}\n"
    made, (_, question) = export(STEP + more.replace("NAME", picture.name))
    assert re.findall(r"\{(\d+):[A-Z]", question.findtext("questiontext/text")) == ["1", "3"]
    assert base64.b64decode(question.findtext("generalfeedback/file")) == image_file()
    [found] = read(made.xml)
    variant = variant_of(found)
    right, wrong = (each.text for each in variant.sheet.parts[1].fields[0].options)
    assert right == r"$\{a\}~ #1 < b$"
    assert picture.digest in wrong
    assert passes(variant, "3.405", "a")
    assert passes(variant, "a", "b")


def test_part_marks_for_an_expected_answer_go_in_a_cloze_which_takes_any_fraction(export):
    wrong = "ask: update, wrong: [{code: half, answer: 2.2, say: Half way, credit: 0.37}]"
    _, (_, question) = export(STEP.replace("ask: update", wrong))
    assert re.search(r"~%37%2\.2:0\.005\d*#Half way", question.findtext("questiontext/text"))


@pytest.mark.slow
def test_every_shipped_question_is_either_exported_or_listed(db):
    made = export_for_moodle(bank := install_shipped_bank(), 1)
    left_out = [slug for each in made.not_carried if "left out" in each.what for slug in each.questions]
    assert (
        len(fromstring(made.xml).findall("question/questiontext")) + len(left_out) == bank.questions.count()
    )


def test_a_figure_goes_as_an_image_with_its_description(export):
    _, (_, question) = export(f"{STEP}figure: loss\n")
    image = re.search(
        r'src="data:image/svg\+xml;base64,(.*?)" alt="(.+?)"', question.findtext("questiontext/text")
    )
    assert fromstring(base64.b64decode(image[1])).tag.endswith("svg")


def test_a_closed_form_is_asked_for_as_a_decimal(export):
    source = "slug: root\ntitle: Root\nprompt: Leave the root in.\nparts:\n"
    source += "  - {name: r, ask: number, answer: sqrt(2), exact: true}\n"
    _, (_, question) = export(source)
    assert "type it here as a decimal, to 4 significant figures" in question.findtext("questiontext/text")
    assert abs(float(question.findtext("answer/text")) - 1.414) < float(question.findtext("answer/tolerance"))


@pytest.mark.parametrize(
    ("part", "reason"),
    [
        ("ask: stationary_points", "a list of points"),
        ("ask: number, answer: 10^400, absolute: 0", "so large"),
    ],
)
def test_a_part_that_earns_no_marks_is_listed_with_its_own_reason(export, part, reason):
    made, _ = export(f"{STEP}  - {{name: more, {part}}}\n")
    assert [each.questions for each in made.not_carried if reason in each.what] == [["step (more)"]]
