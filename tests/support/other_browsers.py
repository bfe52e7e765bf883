"""Debian's Firefox and WebKit. Playwright drives only its own builds of these, so each has its maker's driver."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager
from unittest.mock import patch

import pytest
import requests
from marionette_driver.marionette import Marionette

from .services import eventually, is_listening, spare_port

PATIENCE = 180  # seconds, for a loaded machine
# Marionette turns off updates, telemetry and the like. This leaves nothing but the local server to reach.
QUIET = {"network.dns.disabled": True, "network.proxy.type": 0}


class Window:
    """What a student does. A subclass has `goto`, `run`, `press` and `send_keys`."""

    def wait(self, script, *arguments):
        try:
            return eventually(lambda: self.run(script, *arguments), every=0.2)
        except AssertionError:
            pytest.fail(f"No {arguments} in this page: {self.run('return document.body.innerText')}")

    def find(self, selector, text=""):
        """Waits for a visible element with this text, on a page whose scripts have run."""
        return self.wait(
            """const [selector, text] = arguments;
            if (document.readyState !== "complete") return null;
            return [...document.querySelectorAll(selector)]
              .find((each) => each.getClientRects().length && each.textContent.includes(text));""",
            selector,
            text,
        )

    def click(self, selector, text=""):
        element = self.find(selector, text)
        self.run("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element)
        self.press(element)

    def follow(self, text, within="main"):
        """Clicks a link or a button, and waits for the page that it leads to."""
        self.find(f"{within} :is(a, button)", text)
        self.run("document.documentElement.dataset.left = true")
        self.click(f"{within} :is(a, button)", text)
        self.find("html:not([data-left])")

    def type(self, name, text):
        self.send_keys(self.find(f"[name='{name}']"), text)

    def value(self, name):
        return self.run("return arguments[0].value", self.find(f"[name='{name}']"))


class Firefox(Window):
    def __init__(self, driver):
        self.driver, self.goto = driver, driver.navigate

    def run(self, script, *arguments):
        return self.driver.execute_script(script, arguments)

    def press(self, element):
        element.click()

    def send_keys(self, element, text):
        element.send_keys(text)


class WebKit(Window):
    """Speaks the W3C's WebDriver protocol."""

    def __init__(self, port):
        self.url, self.http = f"http://127.0.0.1:{port}/session", requests.Session()
        self.http.trust_env = False
        self.url += "/" + self.post("", capabilities={})["sessionId"]

    def post(self, path, **body):
        reply = self.http.post(self.url + path, json=body, timeout=PATIENCE)
        assert reply.ok, reply.text
        return reply.json()["value"]

    def goto(self, url):
        self.post("/url", url=url)

    def run(self, script, *arguments):
        return self.post("/execute/sync", script=script, args=arguments)

    def press(self, element):
        self.post(f"/element/{next(iter(element.values()))}/click")

    def send_keys(self, element, text):
        self.post(f"/element/{next(iter(element.values()))}/value", text=text)


def installed(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


@contextmanager
def firefox(folder):
    # Without this variable, a released Firefox ignores the dummy address that Marionette gives for its settings.
    with patch.dict(os.environ, MOZ_REMOTE_SETTINGS_DEVTOOLS="1", HOME=str(folder)):
        driver = Marionette(
            bin=installed("firefox-esr"),
            app="fxdesktop",
            port=spare_port(),
            headless=True,
            prefs=QUIET,
            workspace=str(folder),
            gecko_log=str(folder / "firefox.log"),
            startup_timeout=PATIENCE,
        )
    try:
        driver.start_session()
        yield Firefox(driver)
    finally:
        driver.cleanup()


@contextmanager
def webkit(folder):
    """Its bare browser calls no server by itself, but it needs a screen."""
    port = spare_port()
    command = [installed("xvfb-run"), "--auto-servernum", installed("WebKitWebDriver"), f"--port={port}"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "TMPDIR": str(folder), "LANG": "C.UTF-8"}
    with subprocess.Popen(command, env=environment, start_new_session=True) as driver:
        try:
            eventually(lambda: is_listening(port), PATIENCE)
            yield WebKit(port)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)
