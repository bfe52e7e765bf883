"""Every student page, and each main page of a teacher, meets WCAG 2.2 AA by axe-core, and fits a phone."""

from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse

from grading.attempts.answering.answers import as_shown
from grading.attempts.answering.drafts import save_draft
from grading.models import Submission
from tests.support import specs
from tests.support.answering import answer, fresh
from tests.support.browser import PHONE

from .browsing import url
from .samples import EVERY_BOX, TRACE, TRACE_SLIP

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# The markup is the same in both, so the second look needs only the rules on colour and layout.
LOOKS = [
    ("dark", PHONE, WCAG),
    (
        "light",
        {"width": 1280, "height": 800},
        ["color-contrast", "link-in-text-block", "scrollable-region-focusable", "target-size"],
    ),
]


def faults_of(page, path):
    page.goto(path)
    page.evaluate("document.querySelectorAll('main details').forEach((each) => (each.open = true))")
    found = [f"{path}: can't typeset {text}" for text in page.locator(".math.unreadable").all_inner_texts()]
    for scheme, size, rules in LOOKS:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(size)
        page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
        page.wait_for_function("() => !document.getAnimations().length")  # the admin's colours fade in
        if page.evaluate("document.documentElement.scrollWidth") > size["width"]:
            found.append(f"{path} is wider than {size['width']} px")
        options = {"runOnly": rules, "resultTypes": ["violations"], "preload": False}
        if (results := Axe().run(page, options=options)).violations_count:
            found.append(f"{path} in {scheme}: {results.generate_report()}")
    return found


def test_every_page_is_accessible_and_fits_a_phone(school, open_page):
    trace, boxes, choice, product = map(school.question, (TRACE, EVERY_BOX, specs.CHOICE, specs.product()))
    homework = school.assignment(trace, boxes, tries=2, title="A" * 120, instructions="Work to $3$ places.")
    practice = school.assignment(product, mode="practice")
    coded = school.assignment(choice, mode="exam", access_code="owl")
    exam = school.assignment(choice, trace, mode="exam", time_limit=4, negative_marking=True, shuffle=False)
    traced, mixed = school.start(homework)
    [drill] = school.start(practice)
    answer(traced, TRACE_SLIP)
    answer(traced, TRACE_SLIP)
    steps = {"run.1.w1": "3.36", "run.1.w2": "0.6", "work.w1": "2w1", "fate": "cycles", "why": "It is steep."}
    answer(mixed, {**steps, **as_shown(mixed, {"facts": "wells"})})
    save_draft(fresh(mixed), {"work.w2": "20w2+", "work.w1": "+".join(["w1^2/3"] * 30)})

    page = open_page("student")
    paths = ["/", *(f"/assignments/{each.pk}/" for each in (homework, practice, coded))]
    paths.append(f"/courses/{homework.course_id}/")
    paths += [url(traced, "?solution"), url(mixed), url(drill), url(drill, "report/"), "/nowhere/"]
    paths += ["/playground/?loss=valley&optimizer=gd&optimizer=adam&steps=3"]
    faults = [fault for path in paths for fault in faults_of(page, path)]
    paths = [url(school.start(exam)[0]), f"/assignments/{exam.pk}/hand-in/", "/playground/"]
    faults += [fault for path in paths for fault in faults_of(page, path)]
    assert not faults, "\n".join(faults)


def test_a_teacher_s_main_pages_are_accessible_and_fit_a_phone(school, open_page):
    question = school.question(specs.EXPLAIN)
    homework = school.assignment(question, title="A" * 120)
    answer(school.start(homework)[0], {"why": "It is steep."})
    course, student = school.course.pk, school.student.pk
    pages = {
        "index": [],
        "grading_course_change": [course],
        "grading_membership_changelist": [],
        "grading_membership_change": [student],
        "grading_assignment_change": [homework.pk],
        "grading_attempt_gradebook": [course],
        "grading_attempt_statistics": [homework.pk],
        "grading_attempt_work": [homework.pk, student],
        "grading_submission_change": [Submission.objects.get().pk],
        "questions_question_changelist": [],
        "api_token_add": [],
    }
    page = open_page("teacher")
    paths = [reverse(f"admin:{name}", args=args) for name, args in pages.items()]
    faults = [fault for path in paths for fault in faults_of(page, path)]
    assert not faults, "\n".join(faults)
