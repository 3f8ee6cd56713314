"""The data for the viewer, which steps through games on a page. `templates/viewer.js` shows it.

A run is a list of stretches, which are cards dealt one after another: a whole shuffle, or one hand
that a report cites. A letter for each card says what followed it: h(it), s(tand), b(ust), or q if
the run ended there. What is known about the moves is in columns, which compress far better than
rows, and worths are in hundredths. The player's own text has no bound, so it is packed apart.
"""

import json
import zlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from itertools import groupby
from typing import Any, NamedTuple

from dealer.answers import DECIMALS, Answers
from dealer.check.numbers import reports_with_a_move
from dealer.check.reported import is_tracking
from dealer.lab.steps import Step, asks_for
from dealer.record import Game
from dealer.reports import words
from dealer.score.review import WrongMove
from protocol.cards import DECK, counts_of
from protocol.expectation import gain
from protocol.replies import Working, counts_in
from protocol.rules import HIT, NO_CARDS, Move, Position, Rules

MOST_GAMES = 10_000
_PACKED_BYTES = 600_000  # In base 64, and with what zlib holds back, the page is then under 1 MB.
_PLAIN_TEXT_BYTES = 3_000_000  # More would make the page slow to open.
_COSTLIEST_GAMES = 30

_NUMBER_OF_CARD = {card: number for number, card in enumerate(DECK)}


class Run(NamedTuple):
    """A player's games. What it reported and printed is by the number of moves made before."""

    name: str
    games: Iterable[Game]
    working: Mapping[int, Working]
    printed: Mapping[int, str]


def cited_games(moves: Sequence[WrongMove], rules: Rules, answers: Answers, last_step: Step) -> str:
    """Pack the hand of each move, as far as that move.

    It is made from the moves alone, so it cannot give away any other card of a secret run.
    """
    games = []
    for number, move in enumerate(moves):
        held = counts_of([card.value for card in move.hand])
        before = tuple(a + b for a, b in zip(move.left, held, strict=True))
        position = rules.position_class((), *NO_CARDS, before)
        decisions = []
        for card in move.hand:
            position = position.draw(card)
            decisions.append((position, move.move if position.hand == move.hand else HIT))
        games.append(Game(move.game, number, decisions, move.hand, 0, 0))
    return packed([Run("", games, {}, {})], rules, answers, last_step, whole=False)


def packed(
    runs: Sequence[Run],
    rules: Rules,
    answers: Answers | None,
    last_step: Step,
    *,
    start: int | None = None,
    whole: bool = True,
) -> str:
    """Pack runs on the same cards, to open at game `start`.

    The data and then each run's text are compressed, in base 64, with spaces between them.
    """
    described = [_described(run, answers, last_step) for run in runs]
    data = {
        "whole": whole,
        "start": start,
        "lastStep": last_step,
        "shuffleAt": rules.shuffle_at,
        "average": answers and answers.average,
        "deck": DECK,
        "afterDraw": {
            f"{total} {soft:d}": after for (total, soft), after in rules.after_draw.items()
        },
        "rewards": [rules.reward(total) for total in range(2 * rules.target)],
        "runs": [about for about, _ in described],
    }
    figures = zlib.compress(_json(data))
    room = (_PACKED_BYTES - len(figures)) // len(runs)
    texts = (_text_that_fits(games, start or 1, room) for _, games in described)
    return " ".join(b64encode(part).decode() for part in (figures, *texts))


class _GameText(NamedTuple):
    number: int
    cost: float
    by_move: dict[int, dict[str, object]]


def _described(
    run: Run, answers: Answers | None, last_step: Step
) -> tuple[dict[str, Any], list[_GameText]]:
    stretches = []
    texts = []
    tracks_cards = is_tracking(run.working.values())
    columns: defaultdict[str, list[Any]] = defaultdict(list)
    for _, shuffle in groupby(run.games, lambda game: game.shuffle):
        games = list(shuffle)
        stretches.append(_stretch(games))
        for game in games:
            by_move = {}
            for number, (position, move) in enumerate(game.decisions, start=game.moves_before):
                working = run.working.get(number, {})
                counts = counts_in(working) if tracks_cards else None
                said, text = _said(position, working, counts, run.printed.get(number), answers)
                worths = _worths(position, move, working, answers, last_step) if answers else {}
                for name, value in {"said": said, **worths}.items():
                    columns[name].append(value)
                if text:
                    by_move[number] = text
            cost = sum(columns["cost"][game.moves_before :])
            texts.append(_GameText(game.number, cost, by_move))
    last_words = run.printed.get(len(columns["said"]))
    return {"name": run.name, "stretches": stretches, "lastWords": last_words, **columns}, texts


def _stretch(games: Sequence[Game]) -> dict[str, object]:
    """Describe the cards of some games. `left` is the deck once the first has been dealt."""
    events = (
        "".join(move[0] for _, move in game.decisions).ljust(len(game.cards), "b") for game in games
    )
    return {
        "game": games[0].number,
        "left": games[0].decisions[0][0].left,
        "cards": "".join(chr(ord("(") + _NUMBER_OF_CARD[c]) for game in games for c in game.cards),
        "events": "".join(events),
    }


def _worths(
    position: Position, move: Move, working: Working, answers: Answers, last_step: Step
) -> dict[str, float | None]:
    """Describe a move. A hit's worths are its leads over standing, which compress better."""
    hit, stand = answers.worths(position)
    hand_lead = round(100 * hit.hand) - round(100 * stand.hand)
    deck_lead = round(100 * hit.deck) - round(100 * stand.deck)
    lead = round(hit.total - stand.total, DECIMALS)
    has_search = (last_step == "4" or "search" in working) and gain(position) <= 0
    search = answers.search(position) if has_search else 0
    return {
        "deck": round(100 * stand.deck),
        "handLead": hand_lead,
        "deckLead": deck_lead,
        "rounding": round(100 * hit.total) - round(100 * stand.total) - hand_lead - deck_lead,
        "cost": max({"hit": -lead, "stand": lead, "quit": 0}[move], 0),
        "search": round(100 * search) if has_search else None,
        "isSteps": int(asks_for(position, move, last_step, lambda _: search)),
    }


def _said(
    position: Position,
    working: Working,
    counts: tuple[int, ...] | None,
    printed: str | None,
    answers: Answers | None,
) -> tuple[str, dict[str, object]]:
    """Give the parts that a player said, each after + if right, - if wrong or ? if not judged.

    Also give their text, except where it is right, since the viewer knows the right numbers.
    """
    said: dict[str, tuple[str, object]] = {}
    for each in reports_with_a_move(position, working, answers):
        sign = "?" if each.right is None else "-" if each.is_wrong else "+"
        said[each.part] = sign, words.reported(each.text, each.soft)
    if counts:
        said["left"] = "+" if counts == position.left else "-", counts
    if printed:
        said["printed"] = "?", printed
    signs = " ".join([sign + part for part, (sign, _) in said.items()])
    return signs, {part: text for part, (sign, text) in said.items() if sign != "+"}


def _text_that_fits(games: Sequence[_GameText], start: int, room: int) -> bytes:
    """Pack a line for each game while there is room, beginning with those most likely to be read.

    They are game `start`, the costliest games, and then all in order from `start`.
    """
    onward = [*games[start - 1 :], *games[: start - 1]]
    first = [*onward[:1], *nlargest(_COSTLIEST_GAMES, games, key=lambda game: game.cost)]
    packer = zlib.compressobj()
    text = bytearray()
    plain = 0
    for game in {game.number: game for game in (*first, *onward) if game.by_move}.values():
        line = _json(game.by_move) + b"\n"
        text += packer.compress(line)
        plain += len(line)
        if len(text) > room or plain > _PLAIN_TEXT_BYTES:
            break
    return bytes(text + packer.flush())


def _json(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()
