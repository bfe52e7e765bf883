"""The system's Chromium, on a live server whose background work runs in a thread."""

import os
import shutil
import threading

import pytest
from django.db import connection
from playwright.sync_api import expect, sync_playwright

from .school import PASSWORD, work

PHONE = {"width": 360, "height": 740}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def background(transactional_db):
    stop = threading.Event()

    def sweep():
        while not stop.wait(0.1):
            work()
        connection.close()

    thread = threading.Thread(target=sweep)
    thread.start()
    yield
    stop.set()
    thread.join()


@pytest.fixture
def open_page(browser, live_server, background):
    """Opens a fresh browser window, signed in if a username is given.

    The test fails on a script error, a breach of the content policy, or a request to another origin.
    """
    contexts, faults = [], []

    def note_console(message):
        # Chromium reports every 4xx reply here, and some tests ask for one.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def note_response(response):
        if response.status >= 500 or (response.status >= 400 and "/static/" in response.url):
            faults.append(f"{response.status} from {response.url}")

    def open_page(username=None, origins=(), **options):
        allowed = (live_server.url, "data:", "blob:", *origins)
        context = browser.new_context(base_url=live_server.url, **options)
        contexts.append(context)
        context.on("console", note_console)
        context.on("response", note_response)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("request", lambda request: request.url.startswith(allowed) or faults.append(request.url))
        page = context.new_page()
        if username:
            page.goto("/login/")
            page.fill("[name=username]", username)
            page.fill("[name=password]", PASSWORD)
            with page.expect_navigation():
                page.press("[name=password]", "Enter")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
