import pytest

from dealer.process.sandbox import why_unavailable
from tests.support import write


@pytest.fixture
def only_tools(tmp_path, monkeypatch):
    """A function that leaves only these shell scripts on PATH, each given by its name."""

    def install(**scripts):
        for name, script in scripts.items():
            write(tmp_path / "bin" / name, f"#!/bin/sh\n{script}").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
        why_unavailable.cache_clear()

    yield install
    why_unavailable.cache_clear()
