"""The question editor and the assignment builder, where they depend on their scripts."""

from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from grading.models import Assignment
from questions.models import Question
from tests.support import specs
from tests.support.browser import PHONE

from .test_term import fill, press


def test_the_preview_follows_the_form_and_a_fault_shows_beside_its_box(school, open_page):
    page = open_page("teacher")
    page.goto("/admin/questions/question/add/")
    fill(page, {"parameters": "c = 1 to 5", "loss": "3*(w - k)^2", "weights": "w = 7", "optimizer.lr": "0.1"})
    loss = page.locator(".field", has=page.locator("[name=loss]"))
    expect(loss.locator(".errorlist")).to_contain_text("k")

    fill(page, {"parameters": "c = 5", "loss": "3*(w - c)^2", "trial.a.w": "8.2"})
    press(page, "Try this answer")
    expect(page.locator("#preview")).to_contain_text("It earns 0%")
    expect(page.locator("#preview .key")).to_contain_text("5.8")
    expect(loss.locator(".errorlist")).to_have_count(0)

    press(page, "Edit as YAML")
    expect(page.locator("textarea[name=source]")).to_contain_text("loss: 3*(w - c)^2")
    press(page, "Edit as a form")
    fill(page, {"title": "A bowl", "prompt": "Take one step."})
    press(page, "Save")
    expect(page.locator("h1")).to_have_text("A bowl")


def test_a_choice_is_written_option_by_option(school, open_page):
    page = open_page("teacher")
    page.goto("/admin/questions/question/add/")
    fill(page, {"title": "Which way", "prompt": "Which way does descent go?"})
    page.select_option('[name="parts.0.ask"]', "choice")
    for number, text in enumerate(["Uphill", "Downhill"]):
        press(page, "Add an option")
        fill(page, {f"parts.0.options.{number}.text": text})
    fill(page, {"parts.0.options.1.correct": "yes"})
    expect(page.locator("#preview .key")).to_contain_text("Downhill")
    press(page, "Save")
    expect(page.locator("h1")).to_have_text("Which way")
    assert Question.objects.get().slug == "which-way"


def test_questions_are_found_previewed_ordered_and_grouped_for_a_gate_exam(school, open_page):
    for source in (specs.CHOICE, specs.EXPLAIN, specs.product(), specs.UPDATE):
        school.question(source)
    page = open_page("teacher")
    page.goto("/admin/grading/assignment/add/")
    fill(page, {"title": "Mock exam"})
    press(page, "Add Why squares")
    press(page, "Add One update on a squared error")
    page.select_option("[name=topic]", "misconceptions")
    expect(page.locator("#found li")).to_have_count(1)
    page.click("#found summary")
    expect(page.locator("#found")).to_contain_text("Along the gradient")
    press(page, "Add Which way descent moves")
    page.select_option("[name=topic]", "")
    press(page, "Add A product")

    rows = page.locator("#items > li")
    rows.nth(1).get_by_role("button", name="Remove").click()
    rows.nth(1).get_by_role("button", name="Move up").click()
    for number in (1, 2):
        rows.nth(number).get_by_label("Group").select_option("A")
    expect(page.get_by_text("Group A: each student gets any")).to_be_visible()
    page.get_by_text("Instructions, feedback and exam rules").click()
    press(page, "Use the GATE preset")
    press(page, "Save and preview")
    expect(page.get_by_role("button", name="Start the exam")).to_be_visible()

    exam = Assignment.objects.get(mode="exam", negative_marking=True, published=False)
    assert [(str(item), item.tries, item.group and item.group.pick) for item in exam.items.all()] == [
        ("Which way descent moves", 1, None),
        ("Why squares", 3, 1),
        ("A product", 3, 1),
    ]


def test_the_pages_are_accessible_and_fit_a_phone(school, open_page):
    assignment = school.assignment(specs.UPDATE, specs.CHOICE)
    question = assignment.items.first().version.question
    page = open_page("teacher", viewport=PHONE)
    options = {
        "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
        "resultTypes": ["violations"],
        "preload": False,
    }
    for path, last in [
        ("", "h1"),
        (f"grading/assignment/{assignment.pk}/change/", "h1"),
        (f"questions/question/{question.pk}/change/", "#preview .katex"),
    ]:
        page.goto(f"/admin/{path}")
        page.wait_for_selector(last)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
        results = Axe().run(page, options=options)
        assert not results.violations_count, results.generate_report()


def test_a_rule_is_written_in_the_form_and_one_of_its_lines_is_asked_for(school, open_page):
    page = open_page("teacher")
    page.goto("/admin/questions/question/add/")
    fill(page, {"title": "Clip", "prompt": "Clip it.", "loss": "a^2 + b^2", "weights": "a = 3\nb = 4"})
    page.select_option('[name="parts.0.ask"]', "trace")
    page.select_option('[name="optimizer.name"]', "own")
    fill(page, {"optimizer.rule": "s = max(1, norm(g)/2)\nw = w - lr*g/s", "optimizer.lr": "0.5"})
    page.check('[name="parts.0.columns"][value="s"]')
    page.check('[name="parts.0.columns"][value="weights"]')
    expect(page.locator("#preview")).to_contain_text("2.4")
    press(page, "Save")
    expect(page.locator("h1")).to_have_text("Clip")


def test_the_files_box_numbers_its_lines_and_marks_each_faulty_one(school, open_page):
    page = open_page("teacher")
    page.goto("/admin/questions/question/add/")
    press(page, "Edit as YAML")
    page.fill("textarea[name=source]", "slug: a b\ntitle: T\nprompt: Go.\nparts:\n- {name: p, ask: numbr}")
    expect(page.locator("#line-numbers mark")).to_have_text(["1", "5"])
    expect(page.locator("#line-numbers > *")).to_have_text(list("12345"))
    expect(page.locator("#question .errorlist li")).to_contain_text(["Line 1: slug", "Line 5: parts.0.ask"])


def test_maths_in_a_title_is_typeset_or_else_written_in_plain_characters(school, open_page):
    question = school.question(specs.UPDATE.replace("One update on a squared error", r"Find $\eta_0$"))
    page = open_page("teacher")
    page.goto(f"/admin/questions/question/{question.pk}/change/")
    expect(page.locator("h1 .katex")).to_be_visible()
    assert page.title().startswith("Find η₀ · ")

    page.goto("/admin/grading/assignment/add/")
    press(page, "Add Find η₀")
    expect(page.locator("#items summary .katex")).to_be_visible()

    [item] = school.start(school.assignment(question))
    page = open_page(school.student.user.username)
    page.goto(reverse("question", args=[item.pk]))
    expect(page.locator("h1 .katex")).to_be_visible()
    assert page.title().startswith("Find η₀ · ")
