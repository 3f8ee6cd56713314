"""The languages that a player may be written in. Adding one is one entry in LANGUAGES.

Anyone can write the files that these patterns search, so each must take time in proportion to
the text.
"""

from typing import NamedTuple


class Language(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    tools: tuple[str, ...] = ()
    """The names under which the program that runs or compiles it may be installed."""
    needs: str = ""
    """What to say if that program is missing."""
    comments: str = ""
    """A pattern for its comments."""
    main: str = ""
    """A pattern for its main function. Without one, any file that no other imports can start."""
    reads_input: str = ""
    """A pattern for code that reads stdin."""
    imports: str = ""
    """A pattern whose groups name the student's other files that a file uses."""
    imports_paths: bool = False
    """Whether those names are paths, like `./lib/mind.js`, and not words, like `lib.mind`."""
    headers: tuple[str, ...] = ()
    """The suffixes of files that are only ever included."""


# An unclosed comment runs to the end of its file, so that no text is scanned twice.
_C_COMMENTS = r"//[^\n]*|/\*.*?(?:\*/|\Z)"

PYTHON = Language(
    "Python",
    (".py",),
    comments=r"""#[^\n]*|"{3}.*?(?:"{3}|\Z)|'{3}.*?(?:'{3}|\Z)""",  # Docstrings too.
    reads_input=r"stdin|input\b|open\(0|read\(0|talk_to_dealer",
    imports=r"(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([^\n;]+)",
)
JAVA = Language(
    "Java",
    (".java",),
    tools=("java",),
    needs="a Java player needs a JDK",
    comments=_C_COMMENTS,
    main=r"\bvoid\s+main\s*\(",
    reads_input=r"System\.in|FileDescriptor\.in|readln",
    imports=r"\b([A-Z]\w*)",  # Any name that could be a class.
)
JAR = Language("jar", (".jar",), tools=JAVA.tools, needs=JAVA.needs)
JAVASCRIPT = Language(
    "JavaScript",
    (".js", ".mjs", ".cjs"),
    tools=("node", "nodejs"),
    needs="a JavaScript player needs Node.js",
    comments=_C_COMMENTS,
    reads_input=r"stdin|Sync\(0|read\(0",
    imports=r"""(?:require\(|import\(?|from)\s*["'](\.[^"'\n]*)""",
    imports_paths=True,
)
C = Language(
    "C, C++",
    (".c", ".cpp", ".cc", ".cxx"),
    tools=("cc", "gcc", "clang"),
    needs="a C player needs a C compiler",
    comments=_C_COMMENTS,
    main=r"(?m)^[ \t]*(?:(?:int|void|auto|signed|int32_t)[ \t]+)?main\s*\(",
    reads_input=r"stdin|STDIN|read\(0|\bcin\b|scanf|getchar",
    imports=r'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)',
    imports_paths=True,
    headers=(".h", ".hpp", ".hh"),
)

LANGUAGES = PYTHON, JAVA, JAR, JAVASCRIPT, C

BY_SUFFIX = {suffix: each for each in LANGUAGES for suffix in (*each.suffixes, *each.headers)}
CODE_SUFFIXES = tuple(suffix for each in LANGUAGES for suffix in each.suffixes)
"""The suffixes of the files that can be a player."""
ARCHIVE_SUFFIXES = ".zip", ".tar.gz", ".tgz", ".tar"
