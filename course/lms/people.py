"""A person, and finding one by an id or a name as staff and other systems write them."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from dealer.faults import InputError
from protocol.text import listed, quote

T = TypeVar("T")


@dataclass(frozen=True)
class Person:
    key: str
    """Unique in the class, and the same in a later download."""
    name: str
    id: str | None = None
    lms: str | None = None
    """The LMS that gave the person their id, if one did."""
    aliases: tuple[str, ...] = ()
    """Other ids: a username, a student number, an e-mail address."""


class PersonIndex(Generic[T]):
    """Finds people whatever the case, accents and punctuation, and whichever name is first."""

    def __init__(self, entries: Iterable[tuple[Person, T]]) -> None:
        self._ids: dict[str, dict[T, None]] = defaultdict(dict)
        names: dict[str, set[T]] = defaultdict(set)
        self._people: dict[T, Person] = {}
        for person, value in entries:
            self._people.setdefault(value, person)
            ids = [each for each in (person.id, *person.aliases) if each]
            for id in (person.key, *ids):
                self._ids[plain_id(id)][value] = None
            # Some universities put the username before the name.
            for name in (*_spellings(person.name), *(simplified(id + person.name) for id in ids)):
                names[name].add(value)
        self._names = {name: frozenset(values) for name, values in names.items() if name}

    def by_id(self, *ids: str) -> list[T]:
        return list(dict.fromkeys(each for id in ids for each in self._ids.get(plain_id(id), ())))

    def by_name(self, name: str) -> frozenset[T]:
        return self._names.get(simplified(name), frozenset())

    def one(self, text: str, where: str, *preferences: Callable[[T], object]) -> T:
        """Find whom an id, a name or `Ann Lee (4411)` means. `where` begins any error.

        Of several, those are kept for whom each of `preferences` holds, if it holds for any.
        """
        found = self.by_id(text)
        if not found or text.isalpha():  # One student's username may be another's name.
            found = list(dict.fromkeys([*found, *self.by_name(text)]))
        if not found and (both := re.fullmatch(r"(.+) \(([^()]+)\)", text[:1000])):
            found = [each for each in self.by_id(both[2]) if each in self.by_name(both[1])]
        for preference in preferences:
            found = list(filter(preference, found)) or found
        if len(found) == 1:
            return found[0]
        if found:
            whole = sorted(describe(self._people[each]) for each in found)
            raise InputError(f"{where}: {quote(text)} fits several. Write one of: {listed(whole)}")
        close = difflib.get_close_matches(simplified(text)[:100], self._names, 1, 0.75)
        likely = [describe(self._people[each]) for name in close for each in self._names[name]]
        hint = f" Did you mean {listed(sorted(likely))}?" if likely else ""
        raise InputError(f"{where}: {quote(text)} is nobody in this class.{hint}")


def describe(person: Person) -> str:
    return f"{person.name} ({person.id or person.key})"


def simplified(text: str) -> str:
    """Keep the letters and digits of `text`, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def plain_id(id: str) -> str:
    """Take from an id what a spreadsheet may change: leading zeros, and a decimal point."""
    id = id.casefold().removeprefix("#")
    digits = id.removesuffix(".0")
    return digits.lstrip("0") if digits.isdigit() else id


def _spellings(name: str) -> set[str]:
    """Start a name at each of its words in turn, so `Lee, Ann Marie` is also `Ann Marie Lee`."""
    words = name.replace(",", " ").split()[:12]
    return {simplified("".join(words[start:] + words[:start])) for start in range(len(words))}
