"""One game of a run in full, after the earlier games of its shuffle in brief."""

from collections.abc import Iterator, Mapping, Sequence

from dealer.answers import Answers
from dealer.check.working import is_right, right_number
from dealer.lab.steps import Step, asks_for
from dealer.record import Game
from dealer.reports import words
from protocol.expectation import gain, mean_after_hit
from protocol.replies import NO_WORKING, NUMBERS, Working
from protocol.rules import QUIT, Move, Position
from protocol.text import printable


def shown(
    player: str,
    games: Sequence[Game],
    working: Mapping[int, Working],
    said: Mapping[int, str],
    answers: Answers | None,
    last_step: Step,
) -> str:
    """`games` are those of one shuffle, up to the one to show.

    `working` and `said` are what the player reported and its stderr, by the number of moves made
    before. Each move is held against `last_step`, and against perfect play if there are `answers`.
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
                *_reported(position, working.get(number, NO_WORKING), answers),
                *_stderr(said.get(number, "")),
                *_move(position, move, answers, last_step),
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


def judged(
    position: Position, working: Working, answers: Answers | None
) -> Iterator[tuple[str, bool | None]]:
    """Give the part of each reported number, and whether it is right, if that is known."""
    for part in NUMBERS:
        if getattr(working, part) is not None:
            # The kit stores no search for a hand that one more card already improves.
            is_judged = part != "search" or gain(position) <= 0
            right = right_number(part, position, answers) if is_judged else None
            yield part, None if right is None else is_right(part, working, position, right)


def as_reported(part: str, working: Working) -> str:
    return words.reported(getattr(working, part), working.soft if part == "sum" else None)


def _reported(position: Position, working: Working, answers: Answers | None) -> list[str]:
    said = [
        f"{part} {as_reported(part, working)}{' (wrong)' if verdict is False else ''}"
        for part, verdict in judged(position, working, answers)
    ]
    return [f"  It reported: {', '.join(said)}."] if said else []


def _move(position: Position, move: Move, answers: Answers | None, last_step: Step) -> list[str]:
    standing = position.rules.reward(position.total)
    lines = [
        f"  Standing pays {standing}. One more card pays {mean_after_hit(position):.2f} on average."
    ]
    if answers and last_step == "4" and gain(position) <= 0:
        lines.append(
            f"  A search of this hand alone gives {answers.search(position):.2f} for a hit."
        )
    if answers:
        lines += ["  With perfect play afterwards:", *words.worths(*answers.worths(position))]
    if move == QUIT:
        return [*lines, "  The run ended here, with no move."]
    remark = answers and _remark(position, move, answers, last_step)
    return [*lines, f"  It {words.did(move)}{remark or ''}."]


def _remark(position: Position, move: Move, answers: Answers, last_step: Step) -> str:
    is_the_steps = asks_for(position, move, last_step, answers.search)
    if cost := answers.cost(position, move):
        step = f"as step {last_step} asks" if is_the_steps else f"unlike step {last_step}"
        return f", {step}, which costs {cost:.2f}"
    return "" if is_the_steps else f", unlike step {last_step}, and that is the best move"


def _ending(game: Game) -> list[str]:
    position, move = game.decisions[-1]
    if move == QUIT:
        return []
    card = game.cards[-1]
    bust = (
        f"The {card.rank} of {card.suit} bust it. " if len(game.cards) > len(position.hand) else ""
    )
    return [f"{bust}Reward {game.reward}."]
