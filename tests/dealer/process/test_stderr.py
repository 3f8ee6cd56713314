"""What is kept of a player's stderr: every error's own line, and no line twice."""

from pathlib import Path

import pytest

from dealer.process.stderr import Stderr
from tests.dealer.handin.support import graded, jar
from tests.support import needs_java, write

FRAMES = "\tat P.hit(P.java:3)\n\tat P.best(P.java:9)\n"
DEBUG = "".join(f"game {number}\n" for number in range(30_000))
TRACEBACK = 'Traceback (most recent call last):\n  File "p.py", line 1, in f\n    f()\n'


@pytest.fixture(params=["pipe", "spool"])
def heard(request):
    def after(text):
        errors = Stderr(spool=Path("spool") if request.param == "spool" else None)
        with errors.open() as sink:
            sink.write(text.encode())
        errors.close()
        Path("spool").unlink(missing_ok=True)
        return errors

    return after


@pytest.mark.parametrize(
    "before, error, after",
    [
        ('Exception in thread "main" ', "java.lang.StackOverflowError", FRAMES * 5000),
        ('Exception in thread "main" ', "P$Bust: 22", FRAMES * 50),
        (f"java.lang.RuntimeException\n{FRAMES}Caused by: ", "java.io.IOException", FRAMES + DEBUG),
        (TRACEBACK * 500, "RecursionError: maximum recursion depth exceeded", ""),
        (TRACEBACK, "ValueError: the table is", DEBUG),
        (TRACEBACK, "StopIteration", DEBUG),
    ],
    ids=["overflow", "own class", "cause", "recursion", "long message", "other name"],
)
def test_an_errors_own_line_is_kept(heard, before, error, after):
    errors = heard(f"{before}{error}\n{after}")
    for text, most in (errors.last_lines(), 17), (errors.summary(), 9):
        assert any(line.endswith((error, f"{error} (repeated)")) for line in text.splitlines())
        assert len(set(text.splitlines())) == len(text.splitlines()) <= most


def test_a_summary_folds_repeats(heard):
    caught = "java.io.FileNotFoundException: q.txt\n\tat P.main(P.java:5)\n"
    folded = caught.replace("\n", " (repeated)\n").strip()
    assert heard(caught * 50).summary() == folded
    assert heard(caught * 9000).summary() == f"(earlier lines left out)\n{folded}"


@pytest.mark.parametrize("text", ["", "one\none\n  two"])
def test_a_short_text_is_shown_as_it_is(heard, text):
    assert heard(text + "\n").summary() == text


@needs_java
def test_endless_recursion_in_java():
    cause, *rest = graded(write("p.jar", jar("Recursive")), code=1)["error"].splitlines()
    assert "(java.lang.StackOverflowError)" in cause
    assert sum("at org.Recursive.f" in line for line in rest) == 1
