"""Real Chromium, and a club's server on a loopback port, so that a browser and simulated HUDs share one table."""

import os
import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from werkzeug.serving import WSGIRequestHandler, make_server

WIDTHS = {"wide": {"width": 1200, "height": 800}, "phone": {"width": 375, "height": 740}}


@pytest.fixture(scope="session")
def window():
    """One for all the tests, held open by a blank tab: a window costs Chromium five times what a tab does."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=path).new_context(viewport=WIDTHS["wide"])
        context.set_default_timeout(20_000)
        context.new_page()
        yield context


@pytest.fixture
def page(window):
    """A tab with no cookies. An error in its console fails the test."""
    window.clear_cookies()
    tab, errors = window.new_page(), []

    def note(message):
        if message.type == "error":
            errors.append(f"{message.text} at {message.location['url']}")

    tab.on("console", note)
    tab.on("pageerror", lambda error: errors.append(str(error)))
    yield tab
    tab.close()
    assert not errors


class QuietHandler(WSGIRequestHandler):
    def log_request(self, *_):
        pass


@pytest.fixture
def site(club):
    """The address at which a browser finds `club`. Its clock moves only while the region runs."""
    server = make_server("127.0.0.1", 0, lambda *call: club.app(*call), threaded=True, request_handler=QuietHandler)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()


@pytest.fixture
def screenshot():
    """Checks that the page fits both widths. With SCREENSHOTS set to a folder, saves it there, light and dark."""

    def take(page, name):
        folder = os.environ.get("SCREENSHOTS")
        for width in ("phone", "wide"):
            page.set_viewport_size(WIDTHS[width])
            spill = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
            for scheme in ("dark", "light") if folder else ():
                page.emulate_media(color_scheme=scheme)
                page.screenshot(path=Path(folder, f"{name}-{width}-{scheme}.png"), full_page=True)
            assert spill <= 0, f"{name} is {spill}px too wide at the {width} width"

    return take
