"""Which class of a Java file is started, and which JDK it needs."""

import os

import pytest

from dealer.handin.java import JavaFile
from dealer.process.interpreters import versions
from tests.dealer.handin.support import java
from tests.support import grade, in_process, needs_java, needs_linux, write

CLASSIC = "public static void main(String[] a) {}"
COMPACT = """record Hand(int total) {}
void main() {
    for (String line; (line = IO.readln()) != null;)
        if (line.startsWith("hit or")) IO.println("stand");
}"""


@pytest.mark.parametrize(
    "source, main_class, needs_java_25",
    [
        (f"record Hand(int n) {{}} public class Bot {{ {CLASSIC} }}", "Bot", False),
        (f"package a.b; class Deck {{}} class Bot {{ {CLASSIC} }}", "a.b.Bot", False),
        ("class Bot { static public final void main(final String... a) {} }", "Bot", False),
        (f'/* void main() {{ */ class Bot {{ String s = "}}"; {CLASSIC} }}', "Bot", False),
        ("class Bot { void main() {} }", "Bot", True),
        ("class Bot { public static void main() {} }", "Bot", True),
        (COMPACT, "Player", True),
    ],
)
def test_the_main_class(source, main_class, needs_java_25):
    file = JavaFile(write("Player (1).java", source))
    assert file.main_class == main_class
    assert file.needs_java_25 == needs_java_25


@needs_java
def test_check_says_that_a_bare_main_needs_java_25():
    """It is an error on an older JDK, and on a newer one a warning about the course's JDK."""
    is_new = int(versions()["Java"]) >= 25
    done = in_process("check", write("Player.java", COMPACT), "--games", 5)
    assert "the main method of Player.java needs Java 25" in done.stderr
    assert "public static void main(String[] args)" in done.stderr
    assert ("5 games" in done.stdout) == is_new
    assert ("this JDK is older" in done.stderr) == (not is_new)


@needs_java
@needs_linux
def test_a_lone_file_of_a_module_with_an_accent_in_an_ascii_locale():
    write("src/module-info.java", "module Lab4 {}")
    env = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert grade(write("src/lab/Zoë.java", java("lab", name="Zoë")), env=env)["status"] == "ok"
