"""Follow docs/tutorial.md on a new site, and renew docs/pictures/: `python -m tests.manual_pictures`."""

import io
import re
import shutil
import tempfile

import requests
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.support.services import eventually
from tests.support.sites import ROOT, Site

DOCS = ROOT / "docs"
PASSWORD = "a-sample-password"
CLASS_LIST = re.search(r"```csv\n(.*?)```", (DOCS / "tutorial.md").read_text(), re.S)[1]
GALLERY = re.findall(r"\(pictures/([\w-]+)\.png\)", (DOCS / "gallery.md").read_text())
QUESTION = {
    "title": "My first update",
    "prompt": "Make one update of gradient descent.",
    "parameters": "a = 2 to 5\nc = 1 to 6\nw0 = 7 to 12",
    "loss": "a*(w - c)^2",
    "weights": "w = w0",
    "optimizer.lr": "0.05",
}


def save(page, name, selector="body", height=720):
    page.wait_for_load_state("networkidle")
    page.evaluate("document.querySelector('#onward')?.remove()")  # the links to other questions
    image = Image.open(io.BytesIO(page.locator(selector).first.screenshot())).convert("RGB")
    image = image.crop((0, 0, image.width, min(image.height, height)))
    image.quantize(128, Image.Quantize.FASTOCTREE).save(DOCS / "pictures" / f"{name}.png", optimize=True)


def click(page, *names):
    for name in names:
        link, button = (page.get_by_role(role, name=name, exact=True) for role in ("link", "button"))
        link.or_(button).first.click()


def fill(page, boxes):
    for name, text in boxes.items():
        page.fill(f'[name="{name}"]', text)


def set_homework(teacher):
    """Returns the students' sign-in links."""
    teacher.goto("/login/?next=/admin/")
    fill(teacher, {"username": "admin", "password": PASSWORD})
    click(teacher, "Sign in", "Create a course")
    fill(teacher, {"title": "Machine learning"})
    teacher.select_option("[name=time_zone]", "Europe/London")
    click(teacher, "Create the course", "Import or paste a list")
    fill(teacher, {"text": CLASS_LIST})
    click(teacher, "Preview", "Import", "gradeserver", "Write a question")
    fill(teacher, QUESTION)
    expect(teacher.locator("#preview")).to_contain_text(QUESTION["prompt"])
    save(teacher, "tutorial-editor", height=860)
    click(teacher, "Save")
    expect(teacher.get_by_text("Ready", exact=True)).to_be_visible()
    click(teacher, "gradeserver", "New assignment")
    fill(teacher, {"title": "Homework 1"})
    click(teacher, "Add My first update")
    fill(teacher, {"q": "new prediction"})
    click(teacher, "Add One update, and the new prediction")
    save(teacher, "tutorial-assignment")
    click(teacher, "Publish", "gradeserver", "give out their links", "Make slips")
    expect(teacher.locator("section code")).to_have_count(2)
    return teacher.locator("section code").all_inner_texts()


def answer(student, link, sign):
    """Answers the shipped question, with the step subtracted (`sign` -1) or added (1)."""
    student.goto(link)
    fill(student, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    click(student, "Save and sign in", "Homework 1", "Start", "Next question")
    expect(student.locator("h1")).to_contain_text("new prediction")
    maths = " ".join(student.locator(".statement annotation").all_text_contents())
    x, y, w, rate = (float(re.search(rf"{name} = ([\d.]+)", maths)[1]) for name in ("x", "y", "w", "eta"))
    slope = (w * x - y) * x
    new = w + sign * rate * slope
    fill(student, {"g.w": f"{slope:g}", "next.w": f"{new:g}", "guess": f"{new * x:g}"})
    click(student, "Submit")
    expect(student.locator("#outcome")).to_contain_text("Partly right" if sign > 0 else "full marks")
    save(student, "marked-answer", "main", height=900)


def take_gallery(site, token, student):
    def api(path, **body):
        headers = {"Authorization": f"Bearer {token}"}
        method, url = "POST" if body else "GET", f"{site.url}/api/v1/{path}"
        return requests.request(method, url, json=body or None, headers=headers, timeout=60).json()

    ids = {question["slug"]: question["id"] for question in api("questions/?limit=1000")["results"]}
    items = [{"question": ids[slug]} for slug in GALLERY]
    course = api("courses/")["results"][0]["id"]
    gallery = api("assignments/", course=course, title="Gallery", published=True, items=items)["id"]
    path = f"assignments/{gallery}/attempts/"
    eventually(lambda: "items" in api(path, student="two@example.org"), seconds=300)
    for slug, item in zip(GALLERY, api(path, student="two@example.org")["items"], strict=True):
        student.goto(f"/questions/{item['id']}/")
        save(student, slug, ".question", height=620)


def main():
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        site = Site(home, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
        try:
            site.serve("--workers", "1")
            token = site.administrator_token()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            window = {"base_url": site.url, "viewport": {"width": 1100, "height": 1500}}
            teacher, one, two = pages = [browser.new_page(**window) for _ in range(3)]
            for page in pages:
                page.set_default_timeout(60_000)
            expect.set_options(timeout=60_000)
            links = set_homework(teacher)
            answer(one, links[0], -1)
            answer(two, links[1], 1)
            teacher.goto("/admin/")
            click(teacher, "Machine learning", "Gradebook")
            save(teacher, "tutorial-gradebook", height=446)
            click(teacher, "gradeserver", "Machine learning", "Export marks")
            with teacher.expect_download() as download:
                click(teacher, "Export")
            print(download.value.path().read_text())
            take_gallery(site, token, two)
        finally:
            site.close()


if __name__ == "__main__":
    main()
