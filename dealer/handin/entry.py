"""Which file of a hand-in is the player. `Contents.entry` has the four rules of the manual."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from dealer.faults import PlayerFault
from dealer.handin.languages import ARCHIVE_SUFFIXES, JAR, LANGUAGES, PYTHON
from dealer.handin.source import Source, is_executable
from dealer.home import KIT_FILE
from dealer.starters import PLUMBING, STARTERS

_BUILD_FOLDER = r"bin|build|dist|out|target|CMakeFiles|cmake-build-.*"
_TOOL_FOLDER = r"tests?|docs?|javadoc|site-packages"
_TOOL = (
    r"(?:__init__|setup|conftest|train|learn|test_.*)\.py|.*[._](?:test|spec)\.\w+"
    r"|.*\.config\.\w+|.*Tests?\.java|tempCodeRunnerFile\..*"
)
_NOT_THE_STUDENTS = "-wrapper.jar", "gradlew", "mvnw", ".class", ".pyc", PLUMBING, KIT_FILE
_STARTERS = {name.casefold() for name in STARTERS.values()}
_PACKED = ".7z", ".rar", ".bz2", ".xz", ".zst"
_REMEDIES = {
    _PACKED: "hand in a .zip instead",
    (".ipynb",): "a notebook cannot play, so copy its strategy into my_player.py and hand that in",
    (".rs",): "we do not run Cargo, so hand in the Linux executable from `cargo build --release`",
    (".go", ".cs", ".swift", ".hs"): "we do not build this language, so hand in a Linux executable",
    (".kt", ".scala"): "we do not build this language, so hand in a runnable .jar",
    (".ts",): "compile TypeScript with tsc, and hand in the .js files",
    (".rb", ".pl", ".sh", ".lua"): "begin a script with a #! line for its language",
    (".class", ".pyc", ".exe"): "hand in the source files, not what they compile to",
}
_DOCUMENTS = ".pdf", ".doc", ".docx", ".odt", ".rtf", ".png", ".jpg"
_LISTED = 8


class Contents:
    """The files in a staged folder, apart from packages. Each is read once, if at all."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        paths = []
        for parent, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if name != "node_modules"]
            paths += [Path(parent, name) for name in names]
        self.files = [Source(path) for path in sorted(paths)]
        own = [file for file in self.files if not file.name.endswith(_NOT_THE_STUDENTS)]
        self._own = {file.path: file for file in own}
        self._runnable = [file for file in own if file.is_code or is_executable(file.path)]

    @property
    def has_player(self) -> bool:
        """Whether any file could play. A lone helper, tool or report could not."""
        return any(file.can_start and not self._is_tool(file) for file in self._readers)

    def entry(self, wanted: Sequence[str]) -> Path:
        """Find the player. The first name in `wanted` that fits any file rules out the others."""
        found = next(filter(None, map(self._named, wanted)), self._runnable)
        rules: list[Callable[[Source], bool]] = [
            lambda file: file.can_start,
            lambda file: file in self._readers,
            lambda file: not self._is_spare(file),
            lambda file: file.name.casefold() in _STARTERS,
            lambda file: not (self._is_helper(file) or _is_opaque(file)),
        ]
        for rule in rules:  # A rule that fits no file is skipped.
            found = list(filter(rule, found)) or found
        if not found:
            raise PlayerFault("not_started", f"no player found: {self._why_none_can_run()}")
        if len(found) > 1 and not all(file.is_untouched_starter for file in found):
            cause = f"cannot tell which file is the player: {self._list(found)}."
            cause += " Hand in only one of them"
            raise PlayerFault("not_started", cause, staff_advice="--entry NAME chooses one.")
        # Starters all play alike, and Python's needs no JDK.
        return max(found, key=lambda file: file.language is PYTHON).path

    def passed_over(self, entry: Path) -> list[str]:
        """Write notes on the other players, and on the archives that could not be opened."""
        chosen = self._own[entry]
        if chosen.is_untouched_starter:
            return self._other_work(chosen, "is the starter unchanged")
        started = f"started {self._list([chosen])}"
        rivals = [file for file in self._runnable if self._is_rival(file, chosen)]
        packed = [f for f in self.files if f.suffix in _PACKED and f.name not in chosen.code]
        notes = []
        if rivals:
            notes.append(f"{started}, not {self._list(rivals)}")
        if packed:
            notes.append(f"{started}, and did not look in {self._list(packed)}{remedy_for(packed)}")
        return notes

    def notes_on_starter_moves(self, entry: Path) -> list[str]:
        """Name the other work beside a player that was changed, but moved as the starter does."""
        chosen = self._own[entry]
        if chosen.is_untouched_starter:
            return []
        return self._other_work(chosen, "made exactly the starter's moves")

    def _why_none_can_run(self) -> str:
        if not self.files:
            return "the submission is empty"
        kinds = ", ".join(language.name for language in LANGUAGES)
        files = self._list(self.files)
        return f"no {kinds} or executable file among {files}{remedy_for(self.files)}"

    def _is_rival(self, file: Source, chosen: Source) -> bool:
        """Tell whether a file is a second player of the student's, beside the chosen one."""
        if _is_opaque(file) or not file.can_start or file.is_untouched_starter:
            return False
        if self._is_tool(file) or self._is_helper(file):
            return False
        if file.name == chosen.name and file.text == chosen.text:
            return False
        reads_through_another = file in self._readers and chosen.stem not in file.uses
        return file.reads_input or reads_through_another

    def _other_work(self, chosen: Source, verdict: str) -> list[str]:
        work = [
            file
            for file in self._own.values()
            if file is not chosen and _may_be_work(file) and not file.is_untouched_starter
            if not self._is_tool(file)
        ]
        note = f"started {self._list([chosen])}, which {verdict}, although {self._list(work)}"
        return [f"{note} was handed in too{remedy_for(work)}"] if work else []

    def _named(self, name: str) -> list[Source]:
        """Find the file with this path, or else those whose paths end so, or did at home."""
        ending = "/" + Path(name).as_posix().casefold()

        def ends_so(path: Path) -> bool:
            return path.as_posix().casefold().endswith(ending)

        exact = [file for file in self._runnable if file.path == self.folder / name]
        return exact or [f for f in self._runnable if ends_so(f.path) or ends_so(f.original)]

    @cached_property
    def _users(self) -> dict[str, list[Source]]:
        """The files that import or name each module."""
        users = defaultdict(list)
        for file in self._runnable:
            for module in file.uses:
                users[module].append(file)
        return users

    @cached_property
    def _readers(self) -> set[Source]:
        """The files that read stdin, or use a file that does. Any jar or executable may."""
        readers = [file for file in self._runnable if file.reads_input or _is_opaque(file)]
        users = dict(self._users)
        for file in readers:  # The list grows, and so takes in the users of users.
            if not _is_opaque(file):
                readers += users.pop(file.module, ())
        return set(readers)

    def _is_spare(self, file: Source) -> bool:
        """Tell whether a file is a tool, a build's product, an unchanged starter or a copy."""
        original = self._own.get(file.original, file)
        is_copy = original is not file and not original.is_untouched_starter
        is_library = file.language is JAR and self._lies_in(file, "libs?")
        is_built = is_library or self._lies_in(file, _BUILD_FOLDER)
        return self._is_tool(file) or is_built or file.is_untouched_starter or is_copy

    def _is_tool(self, file: Source) -> bool:
        return bool(re.fullmatch(_TOOL, file.name)) or self._lies_in(file, _TOOL_FOLDER)

    def _is_helper(self, file: Source) -> bool:
        """Tell whether a file is imported, and has no main part of its own."""
        has_main = not file.language or file.language.main or "__main__" in file.code
        users = self._users.get(file.module, ())
        is_imported = any(user.stem == "__init__" or not self._is_tool(user) for user in users)
        return is_imported and not has_main

    def _lies_in(self, file: Source, kind: str) -> bool:
        return any(re.fullmatch(kind, name) for name in file.path.parts[self._common_depth : -1])

    @cached_property
    def _common_depth(self) -> int:
        """How many folders hold all the code. Their names say nothing about any one file."""
        return len(Path(os.path.commonpath([file.path.parent for file in self._runnable])).parts)

    def _list(self, files: list[Source]) -> str:
        names = [file.path.relative_to(self.folder).as_posix() for file in files[:_LISTED]]
        more = f" and {len(files) - _LISTED} more" if len(files) > _LISTED else ""
        return ", ".join(names) + more


def is_side_folder(name: str) -> bool:
    """Tell whether a folder of this name holds tests, documents or a build's products."""
    return bool(re.fullmatch(f"{_BUILD_FOLDER}|{_TOOL_FOLDER}", name))


def is_side_file(path: Path, entry: Path) -> bool:
    """Tell whether a file is a tool, or lies in a side folder that the player is not in."""
    folders = set(path.parent.parts) - set(entry.parent.parts)
    return bool(re.fullmatch(_TOOL, path.name)) or any(map(is_side_folder, folders))


def _is_opaque(file: Source) -> bool:
    """Tell whether a file that can be started is a jar or an executable, which we cannot read."""
    return file.language in (JAR, None)


def _may_be_work(file: Source) -> bool:
    """Tell whether a file is code in any language or form, or an archive that may hold some."""
    if file.suffix == ".txt":
        return bool(re.search(r"\b(?:def|boolean|void) \w+\(", file.text))
    other_forms = [suffix for suffixes in _REMEDIES for suffix in suffixes]
    return file.is_code or file.name.lower().endswith((*other_forms, *ARCHIVE_SUFFIXES))


def remedy_for(files: Iterable[Source]) -> str:
    """End a sentence with what to hand in instead of files that we cannot run."""
    suffixes = {file.suffix for file in files}
    remedies = {**_REMEDIES, _DOCUMENTS: "hand in the source file, not a document or a picture"}
    return next((f": {remedies[kind]}" for kind in remedies if suffixes.intersection(kind)), "")
