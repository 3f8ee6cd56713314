"""Whatever feedback says, a source file does the same with it as without it."""

import ast
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course.lms.commented import with_comment
from tests.support import QUICK_JAVA, execute, write

BREAKS_OUT = (
    *("*/ x", '"""', "coding: cp037", r"C:\users", r"\u000a x", r"\\u000a x", r"\\\u000a x", "??/"),
    *(
        "\\",
        "\r x",
        "\n x",
        "\f",
        "\0",
        "\x1a",
        "\x85 x",
        "\u2028 x",
        "\udc80",
        "é",
        "#!/bin/false",
    ),
)


@given(
    st.lists(st.sampled_from(BREAKS_OUT) | st.text()).map("".join),
    st.sampled_from(["", "#!/usr/bin/env python3\n", "# coding: latin-1\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_python_keeps_its_meaning(feedback, first_line, encoding, newline):
    source = f'{first_line}"""Café."""\nfrom __future__ import annotations\nx = 1'
    saved = source.replace("\n", newline).encode(encoding)
    commented = with_comment("my_player (1).py", saved, feedback)
    tree = ast.parse(commented)
    assert ast.dump(tree) == ast.dump(ast.parse(source))
    moved = tree.body[-1].lineno - ast.parse(source).body[-1].lineno
    assert f"down by {moved}.".encode() in commented
    assert commented.startswith(b"#!") == first_line.startswith("#!")


@pytest.mark.parametrize(
    "name, source, command",
    [
        (
            "P.java",
            'class P { public static void main(String[] a) { System.out.println("ok"); } }',
            [*QUICK_JAVA, "-Dfile.encoding=UTF-8"],
        ),
        ("p.js", '#!/usr/bin/env node\nconsole.log("ok")', ["node"]),
        ("p.c", '#include <stdio.h>\nint main() { puts("ok"); }', ["cc", "-trigraphs"]),
        ("p", "#!/bin/sh\necho ok", ["sh"]),
    ],
)
def test_other_languages_still_run(name, source, command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    feedback = "\n".join(BREAKS_OUT[::-1]) + "\\"
    done = execute(*command, write(name, with_comment(name, source.encode(), feedback)))
    if name == "p.c":
        done = execute("./a.out")
    assert done.stdout == "ok\n", done.stderr
