"""A real `tabletop serve`, and pages of it in Chromium."""

import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from playwright import sync_api as playwright

import tabletop_rules as tr

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on the PATH"),
]

CLASSICS = Path(__file__).parents[2] / "examples/classics/src/tabletop_classics"
IS_INSTALLED = "goofspiel" in [game.name for game in tr.catalog().games]
PLUGINS = [] if IS_INSTALLED else [str(CLASSICS / "goofspiel.py")]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE = 120
# The page lingers on each move so that people can follow. Here its timers run 20 times as fast,
# but for the one that waits for the server's heartbeat.
HURRY = "const t = setTimeout; window.setTimeout = (f, ms) => t(f, ms == 12000 ? ms : ms / 20);"


class Server:
    def __init__(self, folder):
        self._folder, self._port, self.output = folder, "0", ""
        self.plugins = [*PLUGINS]
        self._start()

    def _start(self):
        command = [sys.executable, "-m", "tabletop_rules", "serve", "--port", self._port]
        command += ["--pause", "0.01", *[f"--plugin={each}" for each in self.plugins]]
        self.process = subprocess.Popen(
            command, cwd=self._folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        self.url, self._port = re.search(
            r"(http://.*:(\d+)/)", self.process.stdout.readline()
        ).groups()

    def kill(self):
        self.process.kill()
        self.output += self.process.communicate()[0]

    def restart(self, meanwhile):
        self.kill()
        meanwhile()
        self._start()


@pytest.fixture
def server(tmp_path):
    started = Server(tmp_path)
    yield started
    started.kill()
    assert "Traceback" not in started.output


@pytest.fixture
def browse():
    faults = []

    def opened(width, beside=None):
        page = (beside.context if beside else browser.new_context()).new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script(HURRY)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        return page

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        yield opened
    assert faults == []


def open_table(page, url, game, variants, options):
    page.goto(url)
    page.locator("button.back:visible, button.game:visible").first.wait_for()
    if page.is_visible("button.back"):  # a plugin's game comes first
        page.click("button.back")
    page.click(f"button[data-game={game}]")
    for name in variants:
        page.check(f"[name='variant:{name}']")
    page.click("form summary")
    for name, value in options.items():
        page.fill(f"[name='option:{name}']", value)
    page.fill("[name=name]", "Ana <b>")
    page.click(".send button")
    return page.locator("#link").input_value()


def by_mouse(page):
    """Make a move, if there is one to make."""
    if page.is_visible("#summary"):
        page.keyboard.press("Escape")
    elif page.is_visible("#bar.awaited"):
        target = page.locator("#board :is([data-pick], .edge.top), #confirm :last-child").first
        with suppress(playwright.TimeoutError):  # the screen has moved on
            is_edge = "edge" in (target.get_attribute("class", timeout=2000) or "")
            target.click(position={"x": 50 if is_edge else 12, "y": 14}, timeout=2000)


def by_keyboard(page):
    if page.is_visible("#summary"):
        page.keyboard.press("Escape")
    elif page.is_visible("#bar.awaited"):
        page.keyboard.press("ArrowRight")
        if page.evaluate("document.activeElement.matches('[data-move], [data-pick]')"):
            page.keyboard.press("Enter")


def play_until(ana, bo, is_done):
    end = time.monotonic() + PATIENCE
    while not is_done():
        assert time.monotonic() < end, [page.inner_text("body") for page in (ana, bo)]
        by_mouse(ana)
        by_keyboard(bo)
        assert bo.evaluate("document.documentElement.scrollWidth") <= 390


def press_key(control, key):
    """Unlike a click, a key does not wait until the control takes input."""
    control.page.wait_for_function("() => !document.querySelector('[data-fresh]')")
    control.press(key)


def log(page):
    return page.locator("#log li").all_inner_texts()
