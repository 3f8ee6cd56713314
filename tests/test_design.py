"""Imports run one way."""

import ast

import pytest

from dealer.home import PACKAGES, ROOT


def imports_of(pattern):
    paths = list(ROOT.glob(pattern))
    assert paths
    found = set()
    for node in (node for path in paths for node in ast.walk(ast.parse(path.read_bytes()))):
        if isinstance(node, ast.ImportFrom):
            found.add(node.module)
        elif isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
    return {module for module in found if module.split(".")[0] in PACKAGES}


@pytest.mark.parametrize(
    "pattern, allowed",
    [
        ("protocol/**/*.py", ("protocol",)),
        ("player/**/*.py", ("player", "protocol")),
        ("replay/**/*.py", ("replay", "protocol.cards")),
        ("dealer/**/*.py", ("dealer", "player", "protocol")),
        ("dealer/table.py", ("dealer.deck", "dealer.grading.tally", "protocol")),
        ("dealer/run.py", ("dealer.errors", "dealer.grading.tally", "protocol")),
    ],
)
def test_what_each_part_may_import(pattern, allowed):
    assert not {module for module in imports_of(pattern) if not module.startswith(allowed)}


def test_nothing_below_the_commands_imports_them():
    for part in "classroom", "grading", "launch", "reports", "seats", "submissions":
        assert not [
            module for module in imports_of(f"dealer/{part}/*.py") if "dealer.cli" in module
        ]
