"""Positions in full: one game of a run for `show`, and a chosen hand and deck for `ask`."""

from collections.abc import Mapping, Sequence

from dealer.answers import Answers
from dealer.check.numbers import report_of, reports_with_a_move, right_number
from dealer.lab.steps import Step, asks_for
from dealer.record import Answer, Game
from dealer.reports import words
from protocol.expectation import gain, mean_after_hit
from protocol.replies import Working, counts_in
from protocol.rules import HIT, QUIT, STAND, Move, Position
from protocol.text import printable, table


def shown(
    player: str,
    games: Sequence[Game],
    working: Mapping[int, Working],
    said: Mapping[int, str],
    answers: Answers | None,
    last_step: Step,
) -> str:
    """Show the last of one shuffle's `games` in full, after the earlier ones in brief.

    `working` and `said` are what the player reported and its stderr, by the number of moves made
    before. Each move is held against `last_step`, and against perfect play if there are `answers`.
    """
    *earlier, game = games
    told = {number: counts for number, each in working.items() if (counts := counts_in(each))}
    heading = f"{printable(player)}: game {game.number}, in shuffle {game.shuffle}"
    before = ["Earlier in this shuffle", *(_in_brief(each, told) for each in earlier)]
    parts = [[heading], before if earlier else ["It is the first game of this shuffle."]]
    for number, (position, move) in enumerate(game.decisions, start=game.moves_before):
        card = position.hand[-1]
        hand = words.hand(position.total, position.soft)
        held = f", holding {words.ranks(position.hand)}" if len(position.hand) > 1 else ""
        lines = [
            f"Dealt the {card.rank} of {card.suit}{held}: {hand}",
            *words.counts_table(position.left, told.get(number)),
            *_reported(position, working.get(number, {}), answers),
            *_stderr(said.get(number, "")),
            *_move(position, move, answers, last_step),
        ]
        parts.append(lines)
    card = game.cards[-1]
    _, last = game.decisions[-1]
    bust = f"The {card.rank} of {card.suit} bust it. " if last == HIT else ""
    ending = [] if last == QUIT else [f"{bust}Reward {game.reward}."]
    after = said.get(game.moves_before + len(game.decisions), "")
    return words.paragraphs(*parts, ending + _stderr(after))


def asked(player: str, position: Position, said: Sequence[Answer], answers: Answers | None) -> str:
    """Set all that a player said about one position beside the right answers."""
    about = f"the hand {words.held(position)}, and " if position.hand else ""
    rows = [["", "It says", "Right", ""], *(_answer(each, position, answers) for each in said)]
    parts = [
        [f"{printable(player)}: {about}the cards {words.each_card(position.left)} left"],
        table(rows, indent="  "),
        *(words.sentence(f"No answer came: {each.failure}.") for each in said if each.failure),
    ]
    if not answers:
        known = "its practice cards and the handout's examples"
        parts.append([f"This kit has perfect play's numbers only for {known}."])
    elif position.hand:
        parts.append(["With perfect play afterwards:", *words.worths(*answers.worths(position))])
    return words.paragraphs(*parts)


def _answer(answer: Answer, position: Position, answers: Answers | None) -> list[str]:
    part = answer.question.part
    if part == "move":
        lead = answers.hit(position).lead if answers else None
        best = "" if lead is None else HIT if lead > 0 else STAND if lead < 0 else "either"
        return [part, answer.move or "nothing", best, "(perfect play)" if best else ""]
    report = report_of(part, position, answer.working, right_number(part, position, answers))
    soft = position.soft if part == "sum" else None
    right = "" if report.right is None else words.right_number(report.right, soft)
    if not report.text:
        return [part, "nothing" if answer.failure else "not written", right, ""]
    verdict = "WRONG" if report.is_wrong else ""
    return [part, words.reported(report.text, report.soft), right, verdict]


def _in_brief(game: Game, told: Mapping[int, tuple[int, ...]]) -> str:
    position, move = game.decisions[-1]
    end = "bust" if move == HIT else f"stood on {position.total}"
    numbered = enumerate(game.decisions, start=game.moves_before)
    miscounted = any(told.get(number, at.left) != at.left for number, (at, _) in numbered)
    tracks = len(set(told.values())) > 1
    note = "  (its counts are wrong)" if miscounted and tracks else ""
    return f"  game {game.number}: {words.ranks(game.cards):<14} {end}, reward {game.reward}{note}"


def _stderr(text: str) -> list[str]:
    return [f"  stderr | {line}" for line in text.splitlines()]


def _reported(position: Position, working: Working, answers: Answers | None) -> list[str]:
    said = [
        f"{each.part} {words.reported(each.text, each.soft)}{' (wrong)' if each.is_wrong else ''}"
        for each in reports_with_a_move(position, working, answers)
    ]
    return [f"  It reported: {', '.join(said)}."] if said else []


def _move(position: Position, move: Move, answers: Answers | None, last_step: Step) -> list[str]:
    standing = position.rules.reward(position.total)
    mean = mean_after_hit(position)
    lines = [f"  Standing pays {standing}. One more card pays {mean:.2f} on average."]
    if answers and last_step == "4" and gain(position) <= 0:
        lines += [f"  A search of this hand alone gives {answers.search(position):.2f} for a hit."]
    if answers:
        lines += ["  With perfect play afterwards:", *words.worths(*answers.worths(position))]
    if move == QUIT:
        return [*lines, "  The run ended here, with no move."]
    remark = _remark(position, move, answers, last_step) if answers else ""
    return [*lines, f"  It {words.did(move)}{remark}."]


def _remark(position: Position, move: Move, answers: Answers, last_step: Step) -> str:
    is_the_steps = asks_for(position, move, last_step, answers.search)
    if cost := answers.cost(position, move):
        step = f"as step {last_step} asks" if is_the_steps else f"unlike step {last_step}"
        return f", {step}, which costs {cost:.2f}"
    return "" if is_the_steps else f", unlike step {last_step}, and that is the best move"
