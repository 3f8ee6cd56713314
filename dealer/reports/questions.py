"""A player's answers to the dealer's questions in words, with the right working beside them."""

from collections.abc import Iterator, Sequence

from dealer.answers import Answers
from dealer.check.findings import Branch, WrongNumber
from dealer.check.working import is_right, right_number
from dealer.record import Answer
from dealer.reports import words
from protocol.cards import RANKS, sum_of
from protocol.rules import HIT, STAND, Position, Rules
from protocol.text import count, printable, table

_MOST_ROWS = 24
_COMES_OUT_IF = {
    "zero": "the deck is taken for one that is shuffled",
    "uncharged": "the hand is not charged AVERAGE",
    "charged_twice": "the hand is charged AVERAGE twice",
    "average_added": "AVERAGE is added to the hand's reward, and not taken off",
    "other_average": "each hand is charged another number than this lab's AVERAGE",
    "no_later_hands": "the deck that the hand leaves counts for nothing",
    "no_poor_decks": "a deck whose value is below 0 counts as 0. A poor deck must be played too",
    "bust_ends_the_deck": "the deck that is left after a bust counts for nothing",
    "standing": "it may stand at once. The function must give what a hit is worth, even a poor one",
    "one_card": "the hand always stands after the next card",
    "always_hits": "the hand always hits again after the next card, even where standing is better",
    "hits_below_target": "the hand always hits again below TARGET, even where standing is better",
    "worse_move": "it takes the worse of standing and hitting again",
    "best_card": "it takes the best next card, and not the mean over all of them",
    "undivided": "the sum is not divided by the number of cards left",
    "over_52": "the sum is divided by 52, and not by the number of cards left",
    "one_fewer": "the sum is divided by one fewer than the number of cards left",
    "each_value_once": "each value counts once, however many such cards are left",
    "values_alike": "all values are equally likely, however many such cards are left",
    "without_tens": "drawing a 10 counts for nothing",
    "without_aces": "drawing an ace counts for nothing",
    "over_safe_cards": "the sum is divided by only those cards that do not bust the hand",
    "whole": "the fraction is dropped",
}
_ONLY_WHERE = {
    "at_the_shuffle": "the deck sums to exactly SHUFFLE_AT",
    "shuffled": "the deck is about to be shuffled",
    "bust_leaves_a_deck": "a hand can bust and leave a deck that is played on",
    "leaves_a_deck": "the hand can leave a deck that is played on, and not shuffled",
    "hits_thrice_more": "the best play can take three or more cards after the next one",
    "hits_twice_more": "the best play can take two or more cards after the next one",
    "hits_again": "the best play can hit again after the next card",
    "soft": "the hand is soft",
    "ace_left": "an ace is left",
    "ten_left": "a 10 is left",
    "equal_cards": "two cards of one value are left",
    "reaches_target": "the hand can reach TARGET",
    "can_bust": "the next card can bust the hand",
}


def answers_beside_the_right_ones(
    player: str, position: Position, said: Sequence[Answer], answers: Answers | None
) -> str:
    """Lay out all that a player said about one position."""
    held = f"{words.ranks(position.hand)} ({words.hand(position.total, position.soft)})"
    about = f"the hand {held}, and " if position.hand else ""
    rows = [["", "It says", "Right", ""], *(_row(each, position, answers) for each in said)]
    parts = [
        [f"{printable(player)}: {about}the cards {words.each_card(position.left)} left"],
        table(rows, indent="  "),
        *(words.sentence(f"No answer came: {each.failure}.") for each in said if each.failure),
    ]
    if answers and position.hand:
        parts.append(["With perfect play afterwards:", *words.worths(*answers.worths(position))])
    elif not answers:
        parts.append(["This kit has perfect play's numbers only for its practice cards."])
    return "\n".join(words.paragraphs(*parts))


def _row(answer: Answer, position: Position, answers: Answers | None) -> list[str]:
    part, working = answer.question.part, answer.working
    if part == "move":
        lead = answers.hit(position).lead if answers else None
        best = "" if lead is None else HIT if lead > 0 else STAND if lead < 0 else "either"
        return [part, answer.move or "nothing", best, "(perfect play)" if best else ""]
    right, text = right_number(part, position, answers), getattr(working, part)
    soft = position.soft if part == "sum" else None
    shown = "" if right is None else words.reported(f"{round(right, 2) + 0:g}", soft)
    if text is None:
        return [part, "nothing" if answer.failure else "not written", shown, ""]
    is_wrong = right is not None and not is_right(part, working, position, right)
    return [part, words.reported(text, working.soft), shown, "WRONG" if is_wrong else ""]


def question_and_answer(wrong: WrongNumber, noun: str, reported: str, right: str) -> list[str]:
    """Say what was asked, what the player said, and what is wrong with that."""
    held = f"the hand {words.ranks(wrong.hand)}"
    deck = f"the cards {words.each_card(wrong.left)} left"
    if wrong.part in ("mean", "search"):
        held += f" ({words.hand(wrong.total, wrong.soft)}) and {deck}"
    elif wrong.part == "pays":
        held += f" (sum {wrong.total})"
    asked = f"With {deck if wrong.part == 'deck' else held}"
    if wrong.failure:
        return [
            f"The {noun} gave no answer to a question.",
            *words.sentence(f"{asked}, it should be {right}. Instead, {wrong.failure}."),
        ]
    if wrong.left_after:
        return [
            f"Working out the {noun} changes the counts.",
            *words.sentence(f"{asked}, it answered {reported}, and left the counts like this."),
            *words.counts_table(wrong.left, wrong.left_after),
            *words.sentence(
                "Put back each card that you take out, on every way out of the loop, or work on a"
                " copy of the counts."
            ),
        ]
    if wrong.other_answer:
        return [
            f"The {noun} gives two answers to the same question.",
            *words.sentence(
                f"{asked}, it answered {reported} at one time and"
                f" {words.reported(wrong.other_answer)} at another. It should be {right}."
            ),
            *words.sentence(
                "So it remembers something from earlier calls. If you store results, their key"
                " must hold all that a result depends on: the count of each value, and for a hand"
                " its sum and whether it is soft."
            ),
        ]
    return [
        f"The {noun} is wrong in {count(wrong.times, 'question')}. This is the simplest.",
        *words.sentence(f"{asked}, it answered {reported}, and it should be {right}."),
    ]


def worked_out(wrong: WrongNumber, rules: Rules) -> list[str]:
    """Show the right working for a search or a deck, and what the wrong answers have in common."""
    if wrong.game:
        return words.counts_table(wrong.left, None)
    lines = _search(wrong) if wrong.part == "search" else _deck(wrong, rules)
    said = []
    if wrong.pattern:
        said.append(f"Its number is what comes out if {_COMES_OUT_IF[wrong.pattern]}.")
    if wrong.only_where:
        said.append(f"It first goes wrong only where {_ONLY_WHERE[wrong.only_where]}.")
    if wrong.part == "search" and not wrong.pattern:
        said.append(
            "Follow this one step in your code. Each next card must join the hand, be out of the"
            " counts while you search on, and be put back."
        )
    return lines + words.sentence(" ".join(said))


def _search(wrong: WrongNumber) -> list[str]:
    branches = wrong.branches
    lines = words.columns(
        ("Next card", [RANKS[each.value - 1] for each in branches]),
        ("Cards left", [each.count for each in branches]),
        ("New sum", [each.total for each in branches]),
        ("Stand", [each.reward for each in branches]),
        ("Hit again", ["bust" if each.hit is None else f"{each.hit:.2f}" for each in branches]),
        ("Best", [f"{each.best:.2f}" for each in branches]),
    )
    lines += words.sentence(_mean_of_the_best(branches, "a hit is worth"))
    if any(each.hit is not None for each in branches):
        lines += words.sentence("Asked for each number in `Hit again`, it gave the right one.")
    return lines


def _deck(wrong: WrongNumber, rules: Rules) -> list[str]:
    total = f"These cards sum to {sum_of(wrong.left)} with aces as 1"
    if not wrong.branches:
        return words.sentence(
            f"{total}. That is SHUFFLE_AT ({rules.shuffle_at}) or less, so they are shuffled and no"
            " hand is played."
        )
    first = wrong.branches[0]
    return [
        *words.sentence(f"{total}. That is above {rules.shuffle_at}, so a hand is played."),
        *deck_table(wrong.branches),
        *words.sentence(
            f"Stand is the reward, less AVERAGE ({first.reward + first.deck - first.stand:.2f}),"
            " plus the value of the deck left. Hit is the mean of Best over the next cards."
            f" {_mean_of_the_best(wrong.branches, 'the value is', ' of the first cards')}"
        ),
        *words.sentence("Asked for each deck that this hand can leave, it gave the right value."),
    ]


def deck_table(branches: Sequence[Branch]) -> list[str]:
    """Lay out the first hand from a deck as a tree, as many cards deep as fits on a screen."""
    depths = (depth for depth in range(1, 8) if len([*_rows(branches, depth)]) <= _MOST_ROWS)
    heading = "Hand", "Chance", "Reward", "Deck left", "Stand", "Hit", "Best"
    rows = _rows(branches, max(depths, default=1))
    return table([heading, *rows], right=range(1, len(heading)), indent="    ")


def _rows(
    branches: Sequence[Branch], depth: int, held: Sequence[str] = ()
) -> Iterator[list[object]]:
    cards = sum(each.count for each in branches)
    for each in branches:
        hand = [*held, RANKS[each.value - 1]]
        hit = "bust" if each.hit is None else f"{each.hit:.2f}"
        figures = f"{each.deck:.2f}", f"{each.stand:.2f}", hit, f"{each.best:.2f}"
        yield ["  " * len(held) + " ".join(hand), f"{each.count}/{cards}", each.reward, *figures]
        if depth > 1:
            yield from _rows(each.branches, depth - 1, hand)


def _mean_of_the_best(branches: Sequence[Branch], so: str, which: str = "") -> str:
    paid, cards = sum(each.count * each.best for each in branches), sum(b.count for b in branches)
    return (
        f"Cards left times Best{which} adds up to {paid:.2f}, so {so} {paid:.2f} / {cards}"
        f" = {paid / cards:.2f}."
    )
