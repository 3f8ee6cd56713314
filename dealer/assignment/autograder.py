"""The zip that an instructor uploads to Gradescope: our packages, and two scripts to run them."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from dealer.errors import InputError
from dealer.home import PACKAGES, ROOT
from dealer.lab.settings import Lab, to_toml
from dealer.launch.guard import MB
from protocol.text import harmless

_SCRIPTS = ("setup.sh", "run_autograder")
_MEMORY = 400 * MB


def build_bundle(lab: Lab, entries: Sequence[str]) -> bytes:
    lab = replace(lab, memory=lab.memory or _MEMORY)
    needs = [need for need in metadata.requires("slackjack") or () if "extra ==" not in need]
    files = {name: _script(name).read_bytes() for name in _SCRIPTS}
    files["requirements.txt"] = _lines(needs)
    files["options.txt"] = _lines([f"--entry={harmless(name)}" for name in entries])
    files["lab.toml"] = to_toml(lab).encode()
    for package in PACKAGES:
        for path in sorted((ROOT / package).rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                files[path.relative_to(ROOT).as_posix()] = path.read_bytes()

    bundle = io.BytesIO()
    with zipfile.ZipFile(bundle, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts wherever it was built.
            entry.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return bundle.getvalue()


def _script(name: str) -> Path:
    """From a checkout, or from where a wheel installed it."""
    installed = [
        Path(file.locate()) for file in metadata.files("slackjack") or () if file.name == name
    ]
    for path in ROOT / "scripts" / "gradescope" / name, *installed:
        if path.is_file():
            return path
    raise InputError(f"this installation lacks Gradescope's {name}; reinstall Slackjack")


def _lines(lines: Sequence[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
