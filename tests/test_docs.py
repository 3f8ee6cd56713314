"""The manual's examples run, and print what it says."""

import re
import sys
from pathlib import Path

import pytest

from dealer.home import ROOT
from tests.manual import blocks, shell
from tests.support import EXACT, execute, grade, hits_below, write, zipped

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
pytestmark = pytest.mark.usefixtures("solution")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text()], ids=lambda page: page.name
)
def test_transcripts(page):
    commands = 0
    for language, text in blocks(page):
        if language == "python":  # A step of the lab. The later definition replaces the earlier.
            source = Path("my_player.py").read_text()
            write("my_player.py", source.replace("if __name__", f"{text}\nif __name__"))
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                assert shell(command) == shown, command
                commands += 1
    assert commands


def test_the_readmes_table_of_commands():
    table = (ROOT / "README.md").read_text().split("| To | Run |")[1].split("\n\n")[0]
    for command in re.findall("`(.*?)`", table):
        assert shell(command)
    assert Path("report.html").exists()


def test_the_readmes_commands_for_an_instructor():
    write("submissions.zip", zipped({"a.py": hits_below(11)}))
    (commands,) = [text for _, text in blocks("README.md") if "assign" in text]
    new, *others = commands.splitlines()
    assert shell(new)
    # The kit's answers for 10,000 games would take half a minute.
    write("lab.toml", Path("lab.toml").read_text().replace("games = 10000", "games = 1000"))
    for command in others:
        assert shell(command)
    assert Path("term/student.zip").exists()
    assert Path("results/grades.csv").exists()


def test_the_students_pages_hold_no_solution():
    for page in "README.md", "docs/lab.md", "docs/check.md":
        assert not re.search(r"def (is_soft|reward|track_|mean_)", (ROOT / page).read_text())


def test_the_readme_lists_every_page():
    for page in PAGES[1:]:
        assert f"(docs/{page.name})" in PAGES[0].read_text().split("## Manual")[1]


def test_the_api_examples():
    examples = [text for _, text in blocks("docs/api.md")]
    assert len(examples) == 2
    for example in examples:
        assert execute(sys.executable, "-c", example).returncode == 0


def test_the_protocols_smallest_player():
    assert grade("--", "sh", "-c", blocks("docs/protocol.md")[0][1])["status"] == "ok"


def test_the_ladder_gives_the_exact_averages():
    for name, average in EXACT.items():
        assert re.search(rf"\| `{name}` \|.*\| {average:.3f} \|", PAGES[0].read_text())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text()):
        target = page.parent / path
        assert target.exists()
        if anchor:
            assert f"# {anchor.replace('-', ' ')}\n" in target.read_text().lower()
