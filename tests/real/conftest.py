import os
import shutil
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tests.real.lab import Lab
from tests.real.openssh import OpenSsh
from tests.support.waiting import PATIENCE

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "lab" in item.fixturenames:
            item.add_marker(pytest.mark.real)


@pytest.fixture
def lab():
    with closing(Lab()) as lab:
        yield lab


@pytest.fixture
def cleanup():
    with ExitStack() as cleanup:
        yield cleanup


@pytest.fixture
def ssh(home, cleanup):
    if Path("/proc/self/setgroups").read_text().strip() == "deny":
        pytest.skip("sshd needs root")
    return OpenSsh(home, cleanup)


@pytest.fixture(scope="module")
def browser():
    # Imported here: the quick suite collects this file, and does not need Playwright.
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert program, "install Chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET, env={"PATH": os.environ["PATH"]})


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE * 1000)
    return expect


@pytest.fixture
def page(browser):
    """Fails the test at a script error, an alert or a breach of the content security policy."""
    # Not the watcher's zone, which is UTC.
    context = browser.new_context(viewport={"width": 1280, "height": 800}, timezone_id="Asia/Kolkata", locale="en-GB")
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    yield page
    context.close()
    assert faults == []
