import os
import shutil
import threading

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from newsface.web.app import make_app
from newsface.web.server import Server

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE = 30_000  # milliseconds


@pytest.fixture
def client_of():
    return lambda archive, **options: TestClient(make_app(archive, **options), "http://localhost")


@pytest.fixture
def client(client_of, archive):
    return client_of(archive)


@pytest.fixture(scope="package")
def browser():
    found = os.environ.get("NEWSFACE_TEST_BROWSER") or next(
        filter(None, map(shutil.which, BROWSERS)), None
    )
    if not found:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(
            "The browser tests need Chromium. Install it (on Debian: apt-get install chromium), "
            "or set NEWSFACE_TEST_BROWSER to the path of Chromium or Chrome."
        )
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Serve an archive and open a page of it. A script error or an outside request fails."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.set_default_timeout(PATIENCE)
    page, servers, faults = context.new_page(), {}, []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
    own = ("http://127.0.0.1:", "blob:", "data:")
    page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))

    def open_page(archive, path="", token=None):
        if archive not in servers:
            server = Server(archive, "127.0.0.1", 0, token)
            servers[archive] = server, threading.Thread(target=server.run)
            servers[archive][1].start()
        page.goto(servers[archive][0].url + path)
        page.wait_for_selector("main:not([aria-busy])")
        return page

    yield open_page
    context.close()
    for server, thread in servers.values():
        server.stop()
        thread.join()
    assert faults == []
