"""Which file of a submission is the player."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from dealer.game.ending import PlayerFault
from dealer.starters import STARTERS
from dealer.submissions import CODE_SUFFIXES
from dealer.submissions.java_source import JavaSource
from protocol.text import decode_file

_NEVER_THE_PLAYER = re.compile(r"__init__\.py|setup\.py|conftest\.py|test_.*\.py|.*[._]test\.\w+")
_IMPORTS = {
    ".py": re.compile(r"^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([^\n#;]+)", re.MULTILINE),
    ".js": re.compile(r"""(?:require\(|import\(?|from)\s*["']\.[^"'\n]*?([\w-]+)(?:\.js)?["']"""),
    ".java": re.compile(r"\b[A-Z]\w*"),
}
_LISTED = 8


def find_entry(folder: Path, wanted: Sequence[str]) -> Path:
    """The player's path within a staged folder, or PlayerFault if that is not clear.

    In order of preference: a name in `wanted`, a starter's name, the only program that no other
    file imports, the only executable.
    """
    files, code = _files(folder)
    runnable = code + [path for path in files if path not in code and is_executable(path)]
    programs = _programs(code)
    starters = [
        path
        for path in code
        if _is_named(path, STARTERS.values()) and (path in programs or _reads_input(path))
    ]
    candidates = _wanted(runnable, folder, wanted) or starters or programs or runnable
    if len(candidates) == 1:
        return candidates[0].relative_to(folder)
    if candidates:
        names = _list(candidates, folder)
        cause = f"cannot tell which file is the player: {names} (--entry NAME chooses)"
    elif files:
        kinds = ", ".join(CODE_SUFFIXES)
        cause = f"no player found: no {kinds} or executable file among {_list(files, folder)}"
    else:
        cause = "no player found: the submission is empty"
    raise PlayerFault("not_started", cause)


def passed_over(folder: Path, entry: Path, *, helpers_too: bool) -> list[str]:
    """A note on the other files that might have been meant, if there are any."""
    code = _files(folder)[1]
    others = [p for p in (_mains(code) if helpers_too else _programs(code)) if p != folder / entry]
    note = f"started {entry.as_posix()}, not {_list(others, folder)} (--entry NAME chooses)"
    return [note] if others else []


def is_executable(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4).startswith((b"#!", b"\x7fELF"))


def helpers_of(entry: Path) -> list[Path]:
    """The files beside `entry`, in its language, that it or they refer to."""
    found = [entry]
    for path in found:
        for name in sorted(_imported_by(path)):
            helper = entry.with_name(name + entry.suffix)
            if helper not in found and helper.is_file() and not helper.is_symlink():
                found.append(helper)
    return found[1:]


def _files(folder: Path) -> tuple[list[Path], list[Path]]:
    """All of the student's own, and those among them that are code."""
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and "node_modules" not in path.relative_to(folder).parts
    ]
    return files, [path for path in files if path.suffix.lower() in CODE_SUFFIXES]


def _wanted(runnable: list[Path], folder: Path, names: Sequence[str]) -> list[Path]:
    for name in names:
        if folder / name in runnable:
            return [folder / name]
        if named := [path for path in runnable if _is_named(path, [name])]:
            return named
    return []


def _is_named(path: Path, names: Iterable[str]) -> bool:
    """A name may have folders before it, to choose between files of the same name."""
    text = path.as_posix().casefold()
    return any(text.endswith("/" + Path(name).as_posix().casefold()) for name in names)


def _can_start(path: Path) -> bool:
    return path.suffix.lower() != ".java" or JavaSource.read(path).main_class is not None


def _reads_input(path: Path) -> bool:
    """A Python file that does is a program, even if another imports it."""
    return path.suffix.lower() == ".py" and bool(re.search(rb"stdin|input\(", path.read_bytes()))


def _mains(code: list[Path]) -> list[Path]:
    return [
        path for path in code if _can_start(path) and not _NEVER_THE_PLAYER.fullmatch(path.name)
    ]


def _programs(code: list[Path]) -> list[Path]:
    """Those that are not helpers, tests or a build's products."""
    mains = _mains(code)
    imported = {
        name + path.suffix
        for path in code
        if path.suffix != ".java" and (path in mains or path.name == "__init__.py")
        for name in _imported_by(path) - {path.stem}
    }
    programs = [path for path in mains if path.name not in imported] or mains
    if any(path.suffix == ".java" for path in programs):
        return [path for path in programs if path.suffix != ".jar"]
    return programs


def _imported_by(path: Path) -> set[str]:
    if not (pattern := _IMPORTS.get(path.suffix.lower())):
        return set()
    found = pattern.findall(decode_file(path.read_bytes()))
    text = " ".join(each if isinstance(each, str) else " ".join(each) for each in found)
    return set(re.findall(r"[\w-]{1,200}", text))


def _list(paths: list[Path], folder: Path) -> str:
    names = [path.relative_to(folder).as_posix() for path in paths]
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more
