import os
import time
from contextlib import ExitStack
from functools import partial

import pytest
from playwright.sync_api import Error as BrowserError

from paretoscope_explorer.state import State
from tests.app.driving import PATIENCE, App, Server, chromium


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with ExitStack() as stack:
        try:
            launched = stack.enter_context(chromium())
        except BrowserError:
            if os.environ.get("CI"):
                raise
            pytest.skip("Install Chromium, or run `playwright install chromium`, to test the page.")
        yield launched


@pytest.fixture
def app(browser, server):
    """A tab, not yet opened. A console error, a server traceback or an outside request fails the test."""
    tab = App(browser, server.url)
    yield tab
    tab.page.close()
    assert tab.faults + server.take_faults() == []


@pytest.fixture
def state():
    """A tab's state with no page. Use `settle` to let its jobs run."""
    fresh = State()
    yield fresh
    fresh.close()


def run_frames(state, until=None):
    """Run frames, as a page would, until a condition holds or else until every job has ended."""
    deadline = time.monotonic() + PATIENCE
    state.frame()
    while not (until() if until else not state.running):
        assert time.monotonic() < deadline, f"Still running: {set(state.running)}"
        state.jobs.wait(0.05)
        state.frame()


@pytest.fixture
def settle(state):
    return partial(run_frames, state)
