import os
import shutil

import pytest
from hypothesis import settings

from player.solver.cache import solved

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.support", "tests.manual")

UNUSUAL_VARIABLES = (
    "PYTHONUNBUFFERED",
    "PYTHONDONTWRITEBYTECODE",
    "FORCE_COLOR",
    "NO_COLOR",
    "JAVA_TOOL_OPTIONS",
)


def pytest_make_parametrize_id(val, argname):
    """An archive's bytes hold the time, and the workers must agree on every test's name."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """One cache for the whole run, so the full deck is solved once and the user's is untouched.

    SLACKJACK_TEST_CACHE names a folder in which to keep it between runs.
    """
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base
    with pytest.MonkeyPatch.context() as patch:
        cache = os.environ.get("SLACKJACK_TEST_CACHE", shared / "cache")
        patch.setenv("SLACKJACK_CACHE", str(cache))
        for name in UNUSUAL_VARIABLES:
            patch.delenv(name, raising=False)
        patch.setenv("TERM", "xterm")
        yield


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def solution(environment):
    return solved()


@pytest.fixture(scope="session")
def browser(solution):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
