"""`pip install` needs no compiler on a Mac or on Windows.

pip takes a package's newest release even if only an older one has a wheel. So the choice must come
out the same when source releases are left out. uv chooses as pip does, and unlike `pip download
--platform` it also applies the other system's markers.
"""

from configparser import ConfigParser

import pytest

from dealer.home import ROOT
from tests.support import BIN, execute

SYSTEMS = "x86_64-apple-darwin", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"


@pytest.mark.parametrize("python", ["3.10", "3.11", "3.12", "3.13"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_dependency_has_a_wheel(system, python):
    setup = ConfigParser()
    setup.read(ROOT / "setup.cfg")
    needs = setup["options"]["install_requires"]

    def chosen(*options):
        target = "--python-platform", system, "--python-version", python
        done = execute(BIN / "uv", "pip", "compile", "-", *target, *options, stdin=needs)
        assert done.returncode == 0, done.stderr
        return [line for line in done.stdout.splitlines() if "==" in line]

    wheels = chosen("--only-binary", ":all:")
    assert any(line.startswith("numba==") for line in wheels)
    assert chosen() == wheels
