"""The one grammar of a round. Whatever it does not hold, or holds in two ways, is Unclear.

    round = boxes "vs" part | boxes "|" part | "Me:" boxes "Dealer:" part   (named in either order)
    boxes = hands {"/" hands}
    hands = part {"and" part}      (more than one part is a split)

`words` says what a part is. A line of text holds a `round`, and a sheet's cell holds `boxes` or a
`part`. Each divider has one meaning, and any other punctuation is only a gap.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from typing import Literal

from protocol.cards import TEN
from replay.errors import Unclear, quoted
from replay.reading.cards import RANK_WORD
from replay.reading.words import (
    DEALER,
    PLAYER,
    WORD,
    cards_in,
    check_articles,
    check_length,
    not_two_sides,
    one_hand_or_two,
    read_part,
)
from replay.rounds import BETS, Part, Word, Words, WrittenBox
from replay.rules import values_of

Side = Literal["player", "dealer"]
Boxes = tuple[WrittenBox, ...]

_NO_RANK = "[b-il-prsu-z]"  # So T8vKQ is a round, and "five" is not.
# A capital V is a jack or a queen in some languages.
VERSUS = re.compile(rf"(?<!{_NO_RANK})(?:versus|against|vs|(?-i:v))(?!{_NO_RANK})\.?", re.I)
_BEGINS_A_HAND = rf"(?=[\d?\[]|[atjqk](?:[cdhs]|\b)|{RANK_WORD})"
SIDE = re.compile(
    rf"\b(?:(?P<dealer>{DEALER}|d(?=:))|(?P<player>{PLAYER}|p(?=:)))(?:'s)?(?: hand| cards)?"
    rf"(?: *[:=]|(?: ha[sd]| have| got| gets| show(?:s|ed)?)? +{_BEGINS_A_HAND})",
    re.IGNORECASE,
)
BOX = re.compile(r"\b(?:box|spot) ?(?P<number>[1-7])\b(?P<mark> *[:.)=])?", re.IGNORECASE)
_AND = re.compile(r"\band\b|&|[\])] *,? *\[", re.IGNORECASE)
_GAP = re.compile(r"[,;|\n]|\s[-+]\s|  ")
_PAIR_THEN_SPLIT = re.compile(r"(?P<pair>.+?)\bsplit\b(?: into| to)?(?P<hands>.+)", re.IGNORECASE)
_SPLIT_OF = re.compile(r"\bsplit (?:the )?(?:(?:10|[2-9a])'?s|aces|eights|nines|tens) *:", re.I)
_P_AT_THE_END = re.compile(r"\b[Pp]\b(?=\W*$)")
_A_BOX = (Word("box", "box"),)


def read_round(text: str) -> tuple[Boxes, Part]:
    """Read the player's boxes and the dealer's hand."""
    mine, theirs = _sides(text)
    boxes = read_boxes(mine)
    dealer = read_dealer(theirs)
    if not boxes[0][0].is_a_hand or not (dealer.is_a_hand or VERSUS.search(text)):
        raise not_two_sides(text)
    if len(boxes) > 1:
        return _with_leading_bet_for_all(mine, boxes, dealer)
    return boxes, dealer


def lone_side(text: str) -> Side | None:
    """Name the side of a text that holds only that one, such as `Me: 10 8` or `Box 2: 9 9`."""
    if VERSUS.search(text):
        return None
    names = list(SIDE.finditer(text)) or list(BOX.finditer(text))[:1]
    if len(names) != 1 or cards_in(text[: names[0].start()]):
        return None
    return "dealer" if names[0].lastgroup == "dealer" else "player"


def _sides(text: str) -> tuple[str, str]:
    """Cut a line into the player's side and the dealer's, without their names."""
    check_length(text)
    pieces = VERSUS.split(text)
    if names := list(SIDE.finditer(text)):
        check_articles(text)  # A side's name takes its verb with it, as in "dealer shows a 10".
        if len(pieces) == 1:
            pieces = _cut_at_a_name(text, names)
        if len(pieces) == 2:
            return _by_name(*pieces)
    elif len(pieces) == 1:
        # What follows the hands, as in "10 8 | K Q | loss", is said of the whole round.
        mine, *rest = text.strip(" |").split("|")
        if rest and not any(map(cards_in, rest[1:])):
            pieces = [mine, " ; ".join(rest)]
    if len(pieces) != 2:
        raise not_two_sides(text)
    return pieces[0], pieces[1]


def _cut_at_a_name(text: str, names: Sequence[re.Match[str]]) -> list[str]:
    second = names[-1]
    if len(names) == 1 and (box := BOX.search(text)) and box.start() > second.start():
        second = box  # As in "Dealer: 10 8  Box 1: K Q".
    if lone_side(text) and second is names[-1] and not BOX.search(text[: second.start()]):
        raise Unclear(
            "this is only one side of a round",
            "Write all of your cards on one line, and all of the dealer's beside them or on the"
            " next, like 10 8 vs K Q.",
        )
    return [text[: second.start()], text[second.start() :]]


def _by_name(first: str, second: str) -> tuple[str, str]:
    is_dealer_first = lone_side(first) == "dealer" or lone_side(second) == "player"
    mine = second if is_dealer_first else first
    theirs = first if is_dealer_first else second
    return _without_name(mine, "player"), _without_name(theirs, "dealer")


def _without_name(text: str, side: Side) -> str:
    """The other side's name stays, so that it is refused as a word that does not belong."""
    return SIDE.sub(" ; ", text) if lone_side(text) == side else text


def read_dealer(text: str) -> Part:
    """Read the dealer's side of a line."""
    # P is also a chart's letter for a split, but here it can only be the result, like W and L.
    dealer = read_part(_P_AT_THE_END.sub("push", text))
    if not dealer.says("hit"):
        return dealer
    # People tell a round as it went, and then "10 2 vs 10 hit 7" is their own hit.
    if any(not word.text.lower().endswith("s") for word in dealer.said("hit")):
        raise Unclear("who hit is not clear", "Keep each side's cards together: 10 2 7 vs 10 9.")
    return dealer.without("hit")


def _with_leading_bet_for_all(mine: str, boxes: Boxes, dealer: Part) -> tuple[Boxes, Part]:
    """Give the whole round a bet that comes before any card, if it is the only one."""
    bets = [word for box in boxes for hand in box for word in hand.said(*BETS)]
    first_word = WORD.match(mine.lstrip(" ;,(["))
    if len(bets) != 1 or not first_word or first_word[0] != bets[0].text:
        return boxes, dealer
    first_hand, *other_hands = boxes[0]
    first_box = (first_hand.without(bets[0].kind), *other_hands)
    return (first_box, *boxes[1:]), dealer.saying(tuple(bets))


@lru_cache(maxsize=2**15)  # A night holds the same few hands many times over.
def read_boxes(text: str, numbered_aces: bool = False) -> Boxes:
    """Read the player's side of a round."""
    check_length(text)
    numbered_aces = numbered_aces or "[" in text
    if BOX.search(text):
        return _labelled_boxes(text, numbered_aces)
    text = _without_the_pair(_SPLIT_OF.sub("split", text))
    pieces = [_read_hands(piece, numbered_aces) for piece in text.split("/")]
    parts = [hand for piece in pieces for hand in piece]
    if not any(len(part.cards) > 1 or part.says("blackjack") for part in parts):
        return ((joined(parts),),)  # As in "10/8".
    return as_a_split_if_said([tuple(piece) for piece in pieces])


def as_a_split_if_said(boxes: Sequence[WrittenBox], of_the_row: Words = ()) -> Boxes:
    """Make one box of hands with only `/` between, if they begin alike and a word says split."""
    hands = [box[0] for box in boxes]
    says_split = any(part.says("split") for part in (*hands, Part(words=of_the_row)))
    if says_split and all(len(box) == 1 for box in boxes) and begin_alike(hands):
        return (tuple(hands),)
    return tuple(boxes)


def _labelled_boxes(text: str, numbered_aces: bool) -> Boxes:
    """Read `Box 1: K Q  Box 2: 10 7`. What comes before the first label belongs to that box."""
    labels = list(BOX.finditer(text))
    ends = [label.start() for label in labels[1:]] + [len(text)]
    boxes = []
    for place, (label, end) in enumerate(zip(labels, ends, strict=True), start=1):
        if not label["mark"] and int(label["number"]) != place:
            problem = "this may be the box's number or a card"
            raise Unclear(problem, "Put a colon after the number.", quoted(label[0]))
        before = text[: label.start()] if place == 1 else ""
        own, *others = read_boxes(f"{before} {text[label.end() : end]}".strip(" /"), numbered_aces)
        if others:
            raise Unclear("a box holds a /", "Write and between the hands of a split.")
        boxes.append((own[0].saying(_A_BOX), *own[1:]))
    return tuple(boxes)


def _without_the_pair(text: str) -> str:
    """Turn `8 8 split 8 3 and 8 K` into `split 8 3 and 8 K`, since the pair would count twice."""
    found = _PAIR_THEN_SPLIT.fullmatch(text)
    if not found or not re.search(f"{_AND.pattern}|/", found["hands"]):
        return text
    with suppress(Unclear):
        pair = read_part(found["pair"])
        hands = [hand for piece in found["hands"].split("/") for hand in _read_hands(piece, False)]
        halves = [Part((card,)) for card in pair.cards]
        if len(halves) == 2 and len(hands) > 1 and begin_alike([*halves, *hands]):
            words = " ".join(word.text for word in pair.words)
            return f"{words} split {found['hands']}"
    return text


def _read_hands(text: str, numbered_aces: bool) -> WrittenBox:
    """Read one box: a hand, or those of a split."""
    hands = joined_into_hands(read_part(piece, numbered_aces) for piece in _AND.split(text))
    first = hands[0]
    if len(hands) > 1 and first.says("split") and len(set(values_of(first.cards[:2]))) == 1:
        raise Unclear(
            "the split's pair may be written twice",
            "Write only its hands, like 8 3 and 8 K. If the first is a pair, put split last.",
        )
    if len(hands) == 1 and len(first.cards) > 3 and not first.says("hit"):
        runs = list(filter(None, map(cards_in, _GAP.split(text))))
        if len(runs) > 1 and min(map(len, runs)) > 1:
            raise one_hand_or_two(text)
    return hands


def joined_into_hands(parts: Iterable[Part]) -> WrittenBox:
    """Make a hand of each part that holds cards. Single cards, as in `ten and 8`, are one hand."""
    hands = [Part()]
    for part in parts:
        if part.cards and hands[-1].cards:
            hands.append(Part())
        hands[-1] = hands[-1].then(part)
    return tuple(hands) if any(hand.cards[1:] for hand in hands) else (joined(hands),)


def joined(parts: Iterable[Part]) -> Part:
    return reduce(Part.then, parts, Part())


def begin_alike(hands: Sequence[Part]) -> bool:
    """Tell whether these hands all begin with cards of one value, as those of a split do."""
    firsts = values_of([hand.cards[0] for hand in hands if hand.cards])
    return len(firsts) == len(hands) and len(set(firsts)) == 1


def begins_with_a_ten(hand: Part) -> bool:
    return values_of(hand.cards[:1]) == [TEN]


def names_the_player(text: str) -> bool:
    return bool(re.fullmatch(f"(?:{PLAYER}|p)s?", text.lower()))


def names_the_dealer(text: str) -> bool:
    return bool(re.fullmatch(f"(?:{DEALER}|d)s?", text.lower()))
