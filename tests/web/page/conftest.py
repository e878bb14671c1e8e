"""Real Chromium, and a signed-in page. Any error in the page, or any request that leaves the daemon, fails the test."""

import os
import shutil
import tempfile
import uuid
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.harness import PATIENCE, Daemon

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="package")
def browser():
    if not (shutil.which("chromium") or os.environ.get("CI")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a link in a browser profile of its own."""
    contexts, problems = [], []

    def visit(url, locale="en", **options):
        contexts.append(browser.new_context(locale=locale, reduced_motion="reduce", **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", problems.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and problems.append(said.text))
        page.on("request", lambda sent: urlsplit(url).netloc in sent.url or problems.append(sent.url))
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture(scope="package")
def page_daemon():
    """A daemon with no model, which these tests share."""
    with (
        tempfile.TemporaryDirectory(prefix="memoryd-") as folder,
        closing(Daemon(Path(folder, "home"), Path(folder, "models"))) as daemon,
    ):
        yield daemon


@pytest.fixture
def owner(page_daemon):
    """Signed in as a new user, so that the page starts empty."""
    with closing(page_daemon.connect()) as wire:
        wire.call("agent_memory_login", userId=uuid.uuid4().hex[:8])
        yield wire


@pytest.fixture
def page(visit, owner):
    return visit(link(owner))


def link(wire):
    return wire.call("memoryd_page_link")["url"]


def go(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def confirm(page, name):
    """Answer the open question, and wait until it is gone."""
    press(page.locator("dialog.question"), name)
    expect(page.locator("dialog.question")).to_have_count(0)
