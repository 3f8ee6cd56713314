"""Read the runs of formats 1 to 3. Each was saved in `saved/` under its sender's key."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from course.classroom.folder import saved_runs
from course.classroom.folder.saved_runs import Figures, Moves
from course.classroom.folder.store import DAMAGED, Store
from dealer.faults import Ending
from dealer.record import Record
from dealer.score.result import Result
from protocol.cards import DECK, RANKS

_CARDS = {f"{card.rank} {card.suit}": msgspec.to_builtins(card) for card in DECK}
_ADVICE = {
    " (--entry NAME chooses)": "--entry NAME chooses one.",
    "\n--time-limit raises it.": "--time-limit raises the limit.",
    "\n--timeout raises the limit, and 0 turns it off.": "--timeout raises the limit.",
    "--memory raises it. ": "--memory changes the cap.",
    " --memory changes the cap.": "--memory changes the cap.",
}
"""What those formats had inside a message, and how that advice for staff is worded now."""


class OldRun(NamedTuple):
    fingerprint: str
    played: Record | Result
    """Format 1 stored only the result."""


def runs_by_key(store: Store) -> Iterator[tuple[str, OldRun]]:
    """Yield the runs that can be read. The others are played again once their work is given."""
    for path in sorted(store.folder.glob("[0-9a-f]" * 24 + ".json")):
        with suppress(OSError, *DAMAGED):
            data = store.read_json(path.name)
            played = result_of(data["result"]) if data["format"] == 1 else record_of(data["record"])
            key, fingerprint = msgspec.convert([data["key"], data["fingerprint"]], tuple[str, str])
            if fingerprint.isalnum():
                yield key, OldRun(fingerprint, played)


def result_of(data: dict[str, Any]) -> Result:
    moves = []
    for move in data["worst_moves"]:
        hand = [_CARDS[each] for each in move["hand"]]
        left = [0, *(move["left"][rank] for rank in RANKS[:10])]
        moves.append(move | {"hand": hand, "left": left})
    figures = msgspec.convert(
        data | {"ending": data, "review": data | {"worst_moves": moves}}, Figures
    )
    review = figures.review
    if figures.ending.status == "ok" and None in (figures.average, review.skill, review.luck):
        raise ValueError("a finished run lacks a figure")
    player = msgspec.convert(data["player"], str)
    return saved_runs.result_of(player, replace(figures, ending=with_advice_apart(figures.ending)))


def record_of(data: dict[str, Any]) -> Record:
    rest = {key: value for key, value in data.items() if key != "checksum"}
    if data["checksum"] != saved_runs.checksum_of(rest):
        raise ValueError("the record has been changed")
    moves = msgspec.convert(data, Moves)
    working, answers = saved_runs.unpacked(moves.reports)
    working = [[move, working_by_name(each)] for move, each in working]
    answers = [each | {"working": working_by_name(each["working"])} for each in answers]
    record = saved_runs.record_of(moves, [working, answers])
    return replace(record, ending=with_advice_apart(record.ending))


def working_by_name(working: list[Any]) -> dict[str, object]:
    """Name the parts of a player's working, which format 3 listed by position."""
    total, is_soft, counts, pays, mean, search, deck = working
    if is_soft is not None:
        total = f"{total} {'soft' if is_soft else 'hard'}".lstrip()
    left = counts and " ".join(map(str, counts[1:]))
    named = {"sum": total, "left": left, "pays": pays, "mean": mean, "search": search, "deck": deck}
    return {name: text for name, text in named.items() if text is not None}


def with_advice_apart(ending: Ending) -> Ending:
    for old, advice in _ADVICE.items():
        warnings = tuple(each.replace(old, "") for each in ending.warnings)
        ending = replace(ending, warnings=warnings)
        if ending.error and old in ending.error:
            ending = replace(ending, error=ending.error.replace(old, ""), staff_advice=advice)
    return ending
