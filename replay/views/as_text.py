"""A night, a chart or a hand's odds as text for a terminal."""

from collections.abc import Iterable, Mapping, Sequence

from protocol.text import count
from protocol.text import table as text_table
from replay.casino import PUZZLE, CasinoTable, Move
from replay.money import Money, difference, pretty, signed, with_cents
from replay.odds import WrittenPosition, insurance_on, split_once_worth
from replay.plan import Plan, Round
from replay.rules import Outcome, Ranks, hand_score, score
from replay.strategy import UPCARDS, Chart, legend_of, name_of_value, shortened
from replay.verdict import Review, Verdict
from replay.views import sentences
from replay.views.findings import AT_A_NAMED_TABLE, Findings

Lines = list[str]

_ROUNDS_AT_EACH_END = 10
_MISTAKES_SHOWN = 5
_UNPRICED_SHOWN = 20
_LAST_DIGIT = 1e-6  # Of a move's worth, as it is printed.
_OUTCOMES: dict[Outcome, str] = {
    "blackjack": "Blackjack",
    "win": "win",
    "dealer_bust": "win, dealer busts",
    "push": "push",
    "loss": "loss",
    "bust": "loss, bust",
    "dealer_blackjack": "loss, dealer's Blackjack",
    "unfinished": "push, cards ran out*",
}
_STOPS = {"out_of_cards": "no cards are left", "out_of_money": "the money no longer covers the bet"}
_NO_VERDICT = [
    "One different move shifts all later cards, so these amounts cannot tell luck from skill.",
    "To learn if you were unlucky or bad, write your rounds, one on each line: 10 8 vs K Q",
    "Limits: one seat, a fixed bet, and no splits, insurance or surrender.",
]


def odds(table: CasinoTable, asked: WrittenPosition, worths: Mapping[Move, float]) -> str:
    hands, upcard = asked.position
    total, soft = score(hands[0])
    of_the_sum = f"{'soft' if soft else 'hard'} {total}"
    name = sentences.hand_and_sum(asked.ranks) if asked.ranks else of_the_sum
    notes = [f"Each is the mean gain in bets for {name} against {asked.upcard}."]
    if not asked.ranks:
        each = ", ".join(" ".join(map(name_of_value, hand)) for hand in hands)
        notes.append(f"That is over the first two cards of this sum, each by its chance: {each}.")
    if "split" in worths:
        once = split_once_worth(table, hands[0], upcard)
        if once > worths["split"] + _LAST_DIGIT:
            notes.append(
                f"The pair is split again whenever it may be. One split is worth {once:+.6f}."
            )
    if (insurance := insurance_on(table, asked.position)) is not None:
        notes.append(
            f"Insurance, taken before the dealer's second card shows, would add {insurance:+.6f}."
        )
    if not table.hole_card:
        notes.append("The dealer may still draw a Blackjack, which takes every stake.")
    figures = text_table([(move, f"{worth:+.6f}") for move, worth in worths.items()], {1})
    return _paragraphs([figures, [*notes, sentences.the_table(table)]])


def chart(strategy: Chart) -> str:
    table = strategy.table
    upcards = [name_of_value(upcard).ljust(2) for upcard in UPCARDS]
    cells = []
    for section, rows in shortened(strategy).sections.items():
        cells.append([""] * (1 + len(UPCARDS)))
        cells.append([sentences.SECTION_TITLES[section], *upcards])
        cells += [[sentences.name_of_row(section, row), *row.cells] for row in rows]
    return _paragraphs(
        [
            ["Basic strategy", sentences.the_table(table), sentences.house_edge(table)],
            text_table(cells[1:]),
            text_table(legend_of(strategy).items()),
            [sentences.HOW_TO_USE_THE_CHART, *sentences.insurance_advice(table)],
        ]
    )


def replay(findings: Findings, *, with_basic: bool, in_full: bool) -> str:
    verdict = findings.verdict
    paragraphs = []
    if verdict:
        paragraphs += [sentences.table_advice(verdict.review), [sentences.headline(verdict)]]
    paragraphs.append([sentences.heading(findings), *sentences.columns_read(findings.columns)])
    paragraphs.append(_final_amounts(findings))
    if verdict:
        paragraphs.append(_unpriced(verdict.review, in_full))
        paragraphs.append(_parts(verdict.review))
        paragraphs.append(_mistakes(verdict, in_full))
    if findings.best and findings.basic:
        title = ["The best line, knowing every card:"] if with_basic or verdict else []
        paragraphs += _plan(title, findings.best, in_full)
        if with_basic:
            paragraphs += _plan(["Basic strategy on the same cards:"], findings.basic, in_full)
    paragraphs.append(sentences.remarks_on_the_end(findings))
    if verdict:
        paragraphs.append(sentences.how_it_was_priced(verdict.night.table))
        assumed = [f"  {each}" for each in sentences.assumptions(findings, verdict)]
        paragraphs.append(["Assumed:", *assumed] if assumed else [])
    else:
        paragraphs.append(_NO_VERDICT)
    return _paragraphs(paragraphs)


def _paragraphs(paragraphs: Iterable[Lines]) -> str:
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _final_amounts(findings: Findings) -> Lines:
    """Set the player's final money beside that of the two plans."""
    if findings.money is None:
        return []
    ends = {}
    if findings.best and findings.basic:
        ends["Best possible"] = findings.best.money
        ends["Basic strategy"] = findings.basic.money
    if findings.final_money is not None:
        ends["You"] = findings.final_money
    rows = [(who, pretty(end), _change(end, findings.money)) for who, end in ends.items()]
    lines = text_table(rows, {1})
    if findings.no_maximum == AT_A_NAMED_TABLE:
        return lines
    if findings.no_maximum:
        return [f"There is no best possible amount: {findings.no_maximum}.", *lines]
    if findings.bet is not None and findings.bets != {findings.bet}:
        lines.append(f"The first two bet {pretty(findings.bet)} on every round, and you did not.")
    if findings.verdict and findings.verdict.night.table != PUZZLE:
        lines.append("The first two play by the puzzle's rules: no splits, and few doubles.")
    return lines


def _change(end: Money, start: Money) -> str:
    change = pretty(difference(end, start))
    return f"(+{change})" if end >= start else f"({change})"


def _unpriced(review: Review, in_full: bool) -> Lines:
    rounds = review.unpriced
    if not rounds:
        return []
    shown = rounds if in_full else rounds[:_UNPRICED_SHOWN]
    return [
        f"Counted in the result, but not priced in full: {count(len(rounds), 'round')}.",
        *(f"  line {each.line}: {each.reason}" for each in shown),
        *_more(len(rounds) - len(shown), "round"),
    ]


def _parts(review: Review) -> Lines:
    rows = [(name, signed(amount)) for name, amount in sentences.parts(review)]
    return [*text_table(rows, {1}), "", f"Luck percentile: {sentences.how_lucky(review)}"]


def _mistakes(verdict: Verdict, in_full: bool) -> Lines:
    shown = verdict.lessons if in_full else verdict.lessons[:_MISTAKES_SHOWN]
    if not shown:
        return sentences.close_calls(verdict)
    rows = [("Line", "Your hand", "Dealer", "You chose", "Better", "Cost")]
    for each, _ in shown:
        hand = sentences.hand_and_sum(each.hand)
        rows.append(
            (str(each.line), hand, each.dealer, each.move, each.better, with_cents(each.cost))
        )
    return [
        "Your costliest moves:",
        *text_table(rows, {0, 5}),
        *_more(len(verdict.lessons) - len(shown), "mistake"),
        *sentences.close_calls(verdict),
    ]


def _plan(title: Lines, plan: Plan, in_full: bool) -> list[Lines]:
    ending = [f"Play stopped because {_STOPS[plan.stopped]}."]
    if not plan.rounds:
        return [ending]
    if plan.rounds[-1].outcome == "unfinished":
        ending.append("* A round that needs a card when none is left is taken to be a push.")
    return [title + _rounds(plan.rounds, in_full), ending]


def _rounds(rounds: Sequence[Round], in_full: bool) -> Lines:
    numbered = list(enumerate(rounds, start=1))
    hidden = len(rounds) - 2 * _ROUNDS_AT_EACH_END
    is_cut = hidden > _ROUNDS_AT_EACH_END and not in_full
    if is_cut:
        del numbered[_ROUNDS_AT_EACH_END:-_ROUNDS_AT_EACH_END]
    rows = [("Round", "You", "Dealer", "Moves", "Outcome", "Money")] + [
        (
            str(number),
            _finished_hand(each.player),
            _finished_hand(each.dealer),
            ", ".join(each.moves) or "-",
            _OUTCOMES[each.outcome],
            pretty(each.money),
        )
        for number, each in numbered
    ]
    lines = text_table(rows, {0, 5})
    if is_cut:
        lines.insert(1 + _ROUNDS_AT_EACH_END, *_more(hidden, "round"))
    return lines


def _finished_hand(ranks: Ranks) -> str:
    return f"{' '.join(ranks)} ({hand_score(ranks)[0]})" if ranks else "-"


def _more(hidden: int, noun: str) -> Lines:
    return [f"  ... {count(hidden, f'more {noun}')}; --all shows them ..."] if hidden else []
