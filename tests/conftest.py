import gc
import hashlib
import shutil

import pytest
from hypothesis import settings

from dealer.home import ROOT
from player.solver.cache import solved

gc.set_threshold(50_000)  # A worker holds many objects, and would search them for cycles often.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.support", "tests.manual")

SOLVING_CODE = "protocol/*.py", "player/**/*.py"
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
def environment(pytestconfig):
    """The solved games are kept in pytest's cache until the code that made them changes."""
    code = b"".join(path.read_bytes() for each in SOLVING_CODE for path in sorted(ROOT.glob(each)))
    cache = pytestconfig.cache.mkdir(f"solved-{hashlib.sha256(code).hexdigest()[:12]}")
    for outdated in set(cache.parent.glob("solved-*")) - {cache}:
        shutil.rmtree(outdated, ignore_errors=True)
    with pytest.MonkeyPatch.context() as patch:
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
