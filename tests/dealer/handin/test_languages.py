"""Each entry of the table of languages, against a small sample of that language."""

import pytest

from dealer.handin.languages import JAR, LANGUAGES
from dealer.handin.source import Source
from tests.support import write

# A program that reads input and uses `Mind`, and a file that only mentions such things.
SAMPLES = {
    "Python": ("import Mind\nprint('#', input())", "# import Mind\n'''input()'''"),
    "Java": (
        'class P { static void main(String[] a) { new Mind("//", System.in); } }',
        "class P {} // void main(new Mind(System.in))",
    ),
    "JavaScript": (
        "require('./lib/Mind.js')('//', process.stdin)",
        "/* require('./Mind')(process.stdin) */",
    ),
    "C, C++": (
        '#include "lib/Mind.h"\nint main() { puts("/*"); getchar(); }',
        '/*\n#include "Mind.h"\nint main() { getchar(); }\n*/',
    ),
}


@pytest.mark.parametrize(
    "language", [each for each in LANGUAGES if each is not JAR], ids=lambda each: each.name
)
def test_code_is_told_from_comments(language):
    for suffix in language.suffixes:
        player, notes = (
            Source(write(f"{name}{suffix}", text))
            for name, text in zip(("player", "notes"), SAMPLES[language.name], strict=True)
        )
        assert player.can_start
        assert player.reads_input
        assert "Mind" in player.uses
        assert not notes.reads_input
        assert "Mind" not in notes.uses
        assert notes.can_start == (not language.main)
