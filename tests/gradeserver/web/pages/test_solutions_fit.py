"""On a phone, no shipped question's solution hides the end of a line."""

import re
from dataclasses import replace

from django.template.loader import render_to_string

from questions.engine import load_question
from tests.questions.engine.test_bank import FILES
from tests.support import specs
from tests.support.browser import PHONE

SHOW = """async (html) => {
  const card = document.querySelector("#solution");
  card.innerHTML = html;
  typesetMaths(card);
  await document.fonts.ready;
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
}"""
CUT = """() => [...document.querySelectorAll("#solution .math")]
  .filter((box) => box.matches(".unreadable") || box.scrollWidth > box.clientWidth + 2)
  .map((box) => `${box.closest("[id]").id}: ${(box.querySelector("annotation") ?? box).textContent}`)"""
LINE_STARTS = """() => [...document.querySelectorAll("#solution .math-stage")]
  .filter((stage, _, [first]) => stage.offsetLeft === first.offsetLeft)
  .map((stage) => stage.textContent[0])"""


def solution_page(school, open_page):
    page = open_page("student", viewport=PHONE)
    page.goto(f"/assignments/{school.assignment(specs.product(), mode='practice').pk}/")
    page.get_by_role("button", name="Start practising").click()
    page.click("#show-solution")
    page.wait_for_selector("#solution h2")
    return page


def shown(path):
    """To be quick, only the two widest lines of each part."""
    [found] = load_question(path.read_bytes()).variants(1)
    longest = [
        replace(each, steps=sorted(each.steps, key=widest_stage)[-2:], graph=None)
        for each in found.solution()
    ]
    html = render_to_string("questions/solution.html", {"sheet": found.sheet, "solution": longest})
    return f'<div id="{path.stem}">{html}</div>'


def widest_stage(step):
    maths = re.split(r"\$+", step)[1::2]
    return max((len(stage) for line in maths for stage in re.split(r" = |\\approx", line)), default=0)


def test_the_widest_lines_of_every_shipped_solution_fit(school, open_page):
    page = solution_page(school, open_page)
    page.evaluate(SHOW, "".join(map(shown, FILES)))
    assert page.evaluate(CUT) == []


def test_a_long_line_breaks_before_its_equals_signs(school, open_page):
    page = solution_page(school, open_page)
    line = r"w = 1111 + 2222 + 3333 + 4444 = 3333 + 3333 + 4444 \approx 11000.000000000"
    page.evaluate(SHOW, f'<div class="math block">{line}</div>')
    assert page.evaluate(LINE_STARTS) == ["w", "=", "≈"]
