"""Which file of a submission is the player."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from dealer.faults import PlayerFault
from dealer.handin.languages import JAR, JAVA, LANGUAGES, PLUMBING, PYTHON, C
from dealer.handin.source import Source, is_executable, last_word
from dealer.starters import STARTERS

_BUILD_FOLDERS = {"bin", "build", "dist", "out", "target", "CMakeFiles"}
_SIDE_FOLDERS = {*_BUILD_FOLDERS, "test", "tests", "doc", "docs", "javadoc", "site-packages"}
_SIDE_FILES = re.compile(
    r"(?:__init__|setup|conftest|train|learn|talk_to_dealer|test_.*)\.py|.*[._](?:test|spec|config)\.\w+"
    r"|.*Tests?\.java|.*-wrapper\.jar"
)
_PACKED = re.compile(r"\.(?:7z|rar|tgz|tar(?:\.(?:gz|bz2|xz|zst))?)$", re.IGNORECASE)
_WRAPPERS = "-wrapper.jar", "gradlew", "mvnw", f"{PLUMBING}.py"
_STARTERS = {name.casefold() for name in STARTERS.values()}
_AS_A_ZIP = "hand in a .zip instead"
_AS_TEXT = "hand in the source file itself, not a document or a picture of it"
_AS_A_BINARY = "we do not build this language, so hand in a Linux executable of the player"
_REMEDIES = {
    **dict.fromkeys((".7z", ".rar", ".gz", ".bz2", ".xz", ".zst"), _AS_A_ZIP),
    ".ipynb": "a notebook cannot play, so copy its strategy into my_player.py and hand that in",
    ".rs": "we do not run Cargo, so hand in the Linux executable from `cargo build --release`",
    **dict.fromkeys((".go", ".cs", ".swift", ".hs"), _AS_A_BINARY),
    **dict.fromkeys((".kt", ".scala"), "we do not build this language, so hand in a runnable .jar"),
    ".ts": "compile TypeScript with tsc, and hand in the .js files",
    **dict.fromkeys(
        (".rb", ".pl", ".sh", ".lua"), "begin a script with a #! line for its language"
    ),
    **dict.fromkeys(
        (".class", ".pyc", ".exe"), "hand in the source files, not what they compile to"
    ),
}
_DOCUMENTS = dict.fromkeys((".pdf", ".doc", ".docx", ".odt", ".rtf", ".png", ".jpg"), _AS_TEXT)
_LISTED = 8


def find_entry(folder: Path, wanted: Sequence[str]) -> Path:
    """The player's path within a staged folder, or PlayerFault if that is not clear."""
    return Contents(folder).entry(wanted).relative_to(folder)


def passed_over(folder: Path, entry: Path, *, helpers_too: bool) -> list[str]:
    """Notes on the other files that might have been meant, if there are any."""
    return Contents(folder).passed_over(folder / entry, helpers_too=helpers_too)


class Contents:
    """The student's own files in a staged folder. Each is read once, if at all."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        paths = []
        for parent, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if name != "node_modules"]
            paths += [Path(parent, name) for name in names]
        self.files = [Source(path) for path in sorted(paths)]
        self.code = [file for file in self.files if file.is_code]

    def entry(self, wanted: Sequence[str]) -> Path:
        found = self._wanted(wanted) or self._likeliest()
        if len(found) == 1:
            return found[0].path
        if found:
            cause = f"cannot tell which file is the player: {self._list(found)}"
            cause += " (--entry NAME chooses)"
        elif self.files:
            kinds = ", ".join(language.name for language in LANGUAGES)
            cause = f"no player found: no {kinds} or executable file among "
            cause += self._list(self.files) + remedy_for(self.files)
        else:
            cause = "no player found: the submission is empty"
        raise PlayerFault("not_started", cause)

    def passed_over(self, entry: Path, *, helpers_too: bool) -> list[str]:
        """Notes on other work. `helpers_too` names every other file that could be started."""
        if len(self.files) == 1:
            return []
        chosen = next(file for file in self.files if file.path == entry)
        started = f"started {self._list([chosen])}"
        # Both starters are handed out, so the one that was not used is no news.
        mains = [
            file
            for file in self.code
            if file.can_start and file is not chosen and not _same(file, chosen)
            if not (_has_a_starters_name(chosen) and file.is_untouched_starter)
        ]
        rivals = [file for file in mains if file in self._programs and self._is_rival(file, chosen)]
        rest = [file for file in mains if helpers_too and not _SIDE_FILES.fullmatch(file.name)]
        notes = [
            f"{started}, not {self._list(others)} (--entry NAME chooses)"
            for others in (rivals, sorted(set(rest) - set(rivals), key=lambda file: file.path))
            if others
        ]
        if chosen.is_untouched_starter:
            return notes + self._other_work(chosen, "is the starter unchanged")
        if unopened := self._unopened():
            notes.append(
                f"{started}, and did not look in {self._list(unopened)}: if the player is in there,"
                " hand that in alone, as a .zip"
            )
        return notes

    def notes_on_starter_moves(self, entry: Path) -> list[str]:
        """For a player that moved just as the starter does, a note on the other work handed in.

        An unchanged starter has that note from `passed_over` already.
        """
        chosen = next(file for file in self.files if file.path == entry)
        if chosen.is_untouched_starter:
            return []
        return self._other_work(chosen, "made exactly the starter's moves")

    def _other_work(self, chosen: Source, verdict: str) -> list[str]:
        work = [
            file
            for file in self.files
            if file.is_code or file.suffix in _REMEDIES or _hides_code(file)
            if file is not chosen and not _is_built(file) and not file.is_untouched_starter
        ]
        note = f"started {self._list([chosen])}, which {verdict}, although {self._list(work)}"
        return [f"{note} was handed in too{remedy_for(work)}"] if work else []

    def _unopened(self) -> list[Source]:
        """The archives that were left as they are, although no code names them."""
        packed = [f for f in self.files if _PACKED.search(f.name) and not self._is_aside(f)]
        if not packed:
            return []
        named = {word for file in self.code for word in re.findall(r"[\w.-]+", file.text)}
        return [file for file in packed if last_word(file.name) not in named]

    def _is_rival(self, file: Source, chosen: Source) -> bool:
        """Whether another program may be the one meant. Side folders mostly hold copies."""
        if not self._is_aside(file, chosen):
            return True
        folders = file.path.relative_to(self.folder).parts[:-1]
        if file.language not in (PYTHON, JAVA) or "site-packages" in folders:
            return False
        named = file.name == chosen.name or _has_a_starters_name(file)
        likely = named or not _BUILD_FOLDERS.isdisjoint(folders)
        return likely and file.reads_input and file.text not in self._main_texts

    @cached_property
    def _main_texts(self) -> set[str]:
        return {file.text for file in self.code if not self._is_aside(file)}

    def _wanted(self, names: Sequence[str]) -> list[Source]:
        """The files that the first name which fits any stands for. A name may include folders."""
        for name in names:
            ending = "/" + Path(name).as_posix().casefold()
            exact = [file for file in self.files if file.path == self.folder / name]
            named = [file for file in self.files if _ends_with(file.path, ending)]
            renamed = [f for f in self.files if _ends_with(f.path.with_name(f.name), ending)]
            for found in exact, named, renamed:
                if runnable := [file for file in found if file.is_code or is_executable(file.path)]:
                    return _best(runnable, lambda file: not self._is_aside(file))
        return []

    def _likeliest(self) -> list[Source]:
        """The files that rank best. If there are several, the choice is not clear."""
        runnable = [file for file in self.files if file.is_code or is_executable(file.path)]
        candidates = [file for file in runnable if not _is_built(file)]
        if len(candidates) < 2:
            return candidates
        best = _best(candidates, self._rank)
        if all(file.is_untouched_starter for file in best):  # They all play alike.
            return best[:1]
        return [best[0], *(file for file in best[1:] if not _same(file, best[0]))]

    def _rank(self, file: Source) -> tuple[bool, ...]:
        """What speaks for a file as the player, the weightiest first."""
        named, could_play = _has_a_starters_name(file), self._could_play(file)
        aside = self._is_aside(file)
        is_own_work = not file.is_untouched_starter and could_play and (named or not aside)
        # A my_player.py that reads its input is a program, even if another file imports it.
        is_program = file in self._programs or (named and file.can_start and file.reads_input)
        return (
            is_program and (could_play or file.language is not C),
            file.can_start,
            is_own_work and self._has_a_starter,
            named,
            could_play,
            not aside,
            file.path.name.casefold() in _STARTERS,
            file.path.suffix.lower() != ".txt",
            file.language is not C,
            file.is_untouched_starter and file.language is PYTHON,  # It needs no JDK.
        )

    def _could_play(self, file: Source) -> bool:
        """Whether, unlike an IDE's "Hello world", it reads input or uses a file that may."""
        is_opaque = file.language is JAR or not file.is_code
        return is_opaque or file.reads_input or not file.uses.isdisjoint(self._stems)

    @cached_property
    def _stems(self) -> set[str]:
        return {file.stem for file in self.code}

    @cached_property
    def _has_a_starter(self) -> bool:
        return any(file.is_untouched_starter for file in self.code)

    @cached_property
    def _programs(self) -> set[Source]:
        """The files that can start, and are not helpers, tests or a build's products."""
        mains = [f for f in self.code if f.can_start and not _SIDE_FILES.fullmatch(f.name)]
        importers = [*mains, *(file for file in self.code if file.name == "__init__.py")]
        imported = {
            (stem, file.language)
            for file in importers
            if file.language and not file.language.main
            for stem in file.uses - {file.stem}
        }
        programs = _best(mains, lambda file: (file.stem, file.language) not in imported)
        has_java = any(file.language is JAVA for file in programs)
        return {file for file in programs if not (has_java and file.language is JAR)}

    def _is_aside(self, file: Source, seen_from: Source | None = None) -> bool:
        """Whether it is among tests, documents or a build's products."""
        folders = set(file.path.relative_to(self.folder).parts[:-1])
        shared = set(seen_from.path.relative_to(self.folder).parts) if seen_from else set()
        return any(is_side_folder(name) for name in folders - shared - self._around_everything)

    @cached_property
    def _around_everything(self) -> set[str]:
        """The folders that hold all the code. They say nothing, whatever they are called."""
        folders = [set(file.path.relative_to(self.folder).parts[:-1]) for file in self.code]
        return set.intersection(*folders) if folders else set()

    def _list(self, files: list[Source]) -> str:
        names = [file.path.relative_to(self.folder).as_posix() for file in files[:_LISTED]]
        more = f" and {len(files) - _LISTED} more" if len(files) > _LISTED else ""
        return ", ".join(names) + more


def is_side_folder(name: str) -> bool:
    return name in _SIDE_FOLDERS or name.startswith("cmake-build-")


def is_side_file(path: Path, entry: Path) -> bool:
    """Whether it is a test or a build's product, as seen from the player."""
    folders = set(path.parent.parts) - set(entry.parent.parts)
    return bool(_SIDE_FILES.fullmatch(path.name)) or any(map(is_side_folder, folders))


def _best(files: list[Source], rank: Callable[[Source], bool | tuple[bool, ...]]) -> list[Source]:
    """Those of the files that share the highest rank."""
    ranks = list(map(rank, files))
    highest = max(ranks, default=None)
    return [file for file, its in zip(files, ranks, strict=True) if its == highest]


def _has_a_starters_name(file: Source) -> bool:
    return file.name.casefold() in _STARTERS


def _is_built(file: Source) -> bool:
    """Whether a tool made it, not the student."""
    return file.suffix in (".class", ".pyc") or file.name.endswith(_WRAPPERS)


def _hides_code(file: Source) -> bool:
    """Whether it is a text file with code in it, or an archive that may hold some."""
    if file.suffix == ".txt":
        return bool(re.search(r"\b(?:def|boolean|void) \w+\(", file.text))
    return file.suffix == ".zip" or bool(_PACKED.search(file.name))


def _same(one: Source, other: Source) -> bool:
    """Whether they are one file, saved twice in one folder."""
    twins = one.path.parent == other.path.parent and one.name == other.name
    return twins and one.path.read_bytes() == other.path.read_bytes()


def _ends_with(path: Path, ending: str) -> bool:
    return path.as_posix().casefold().endswith(ending)


def remedy_for(files: Iterable[Source]) -> str:
    """The end of a sentence: what to hand in instead of files that we cannot run."""
    suffixes = {file.suffix for file in files if not file.language}
    remedies = _REMEDIES | _DOCUMENTS
    return next((f": {remedies[each]}" for each in remedies if each in suffixes), "")
