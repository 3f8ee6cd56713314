"""One game of a run in full, after the earlier games of its shuffle in brief."""

from collections.abc import Callable, Mapping, Sequence

from dealer.check.working import RIGHT, is_right
from dealer.lab.steps import Step, asks_for
from dealer.record import Game
from dealer.reports import words
from protocol.expectation import hit_worth, mean_after_hit
from protocol.replies import NO_WORKING, Working
from protocol.rules import QUIT, Move, Position
from protocol.text import printable

Worth = Callable[[Position], tuple[float, float]]


def shown(
    player: str,
    games: Sequence[Game],
    working: Mapping[int, Working],
    said: Mapping[int, str],
    worth: Worth | None,
    last_step: Step,
) -> str:
    """`games` are those of one shuffle, up to the one to show.

    `working` and `said` are what the player reported and its stderr, by the number of moves made
    before. Each move is held against `last_step`.
    """
    *earlier, game = games
    told = {number: each.left for number, each in working.items() if each.left}
    heading = f"{printable(player)}: game {game.number}, in shuffle {game.shuffle}"
    before = ["Earlier in this shuffle", *(_in_brief(each, told) for each in earlier)]
    moves = []
    for number, (position, move) in enumerate(game.decisions, start=game.moves_before):
        moves.append(
            [
                f"{_dealt(position)}: {words.hand(position.total, position.soft)}",
                *words.counts_table(position.left, told.get(number)),
                *_reported(position, working.get(number, NO_WORKING)),
                *_stderr(said.get(number, "")),
                *_move(position, move, worth, last_step),
            ]
        )
    after = said.get(game.moves_before + len(game.decisions), "")
    ending = [*_ending(game), *_stderr(after)]
    first = before if earlier else ["It is the first game of this shuffle."]
    return "\n".join(words.paragraphs([heading], first, *moves, ending))


def _in_brief(game: Game, told: Mapping[int, tuple[int, ...]]) -> str:
    position = game.decisions[-1][0]
    end = "bust" if len(game.cards) > len(position.hand) else f"stood on {position.total}"
    numbered = enumerate(game.decisions, start=game.moves_before)
    miscounted = any(told.get(number, at.left) != at.left for number, (at, _) in numbered)
    tracks = len(set(told.values())) > 1
    note = "  (its counts are wrong)" if miscounted and tracks else ""
    return f"  game {game.number}: {words.ranks(game.cards):<14} {end}, reward {game.reward}{note}"


def _dealt(position: Position) -> str:
    card = position.hand[-1]
    held = f", holding {words.ranks(position.hand)}" if len(position.hand) > 1 else ""
    return f"Dealt the {card.rank} of {card.suit}{held}"


def _stderr(text: str) -> list[str]:
    return [f"  stderr | {line}" for line in text.splitlines()]


def _reported(position: Position, working: Working) -> list[str]:
    said = []
    for part in RIGHT:
        if (text := getattr(working, part)) is not None:
            soft = working.soft if part == "sum" else None
            verdict = "" if is_right(part, text, soft, position) else " (wrong)"
            said.append(f"{part} {words.reported(text, soft)}{verdict}")
    return [f"  It reported: {', '.join(said)}."] if said else []


def _move(position: Position, move: Move, worth: Worth | None, last_step: Step) -> list[str]:
    standing = position.rules.reward(position.total)
    mean = mean_after_hit(position)
    lines = [f"  Standing pays {standing}. One more card pays {mean:.2f} on average."]
    if worth:
        lines[0] += f" With best play, a hit is worth {worth(position)[0]:.2f}."
    if last_step == "4":
        lines.append(f"  A search of this hand alone gives {hit_worth(position):.2f} for a hit.")
    if move == QUIT:
        return [*lines, "  The run ended here, with no move."]
    remark = (
        "" if asks_for(position, move, last_step) else f", which is not step {last_step}'s move"
    )
    return [*lines, f"  It {words.did(move)}{remark}."]


def _ending(game: Game) -> list[str]:
    position, move = game.decisions[-1]
    if move == QUIT:
        return []
    card = game.cards[-1]
    bust = (
        f"The {card.rank} of {card.suit} bust it. " if len(game.cards) > len(position.hand) else ""
    )
    return [f"{bust}Reward {game.reward}."]
