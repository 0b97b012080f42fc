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
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def make_page(browser):
    """Each page has cookies of its own. A test that asks for an error adds its status to `page.expected_statuses`."""
    contexts, errors = [], []

    def make(**options):
        contexts.append(browser.new_context(**{"viewport": WIDTHS["wide"], **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.expected_statuses = set()

        def note(message):
            expected = any(
                f"status of {s}" in message.text or f"Code {s}" in message.text for s in page.expected_statuses
            )
            if message.type == "error" and not expected:
                errors.append(f"{message.text} at {message.location['url']}")

        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield make
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(make_page):
    return make_page()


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
