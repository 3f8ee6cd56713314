"""The one grammar of a round. Whatever it does not hold, or holds in two ways, raises ReplayError.

    round  = hands "vs" part | "Me:" hands "Dealer:" part     (the named sides in either order)
    hands  = part {"and" part}                                 (more than one part is a split)
    part   = {card | "?" | move | bet | result | sum}
    move   = "hit" | "double" | "split" | "surrender" | "insurance" | "even money"
    bet    = "bet" amount | "$" amount
    result = "win" | "loss" | "push" | "bust" | "dealer busts" | "BJ" | ("+" | "-") amount
    sum    = "(" number ")"

Each word in quotation marks has the other spellings that are given below. A line of text holds a
`round`, and a sheet's cell holds `hands` or a `part`. Whether the round is possible is for
`replay.settling` to say.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, reduce
from typing import Literal, cast

from protocol.cards import RANKS
from replay.errors import ReplayError, quoted
from replay.money import CURRENCY, MINUS, Money, read_amount
from replay.reading.cards import RANK_WORD, SUIT_SIGNS, NotACard, count_cards, ranks_in
from replay.rounds import Kind, Part, Word
from replay.rules import UNSEEN, Ranks, hand_score, values_of

PLAYER = "me|mine|my|myself|i|you|your|yours|player|hero"
DEALER = "dealer|dlr|house|bank|banker|croupier"
LONGEST_ROUND = 1000
"""In characters."""

_RANKS = frozenset(RANKS)
_WINS, _LOSES = "(?:wins?|won)", "(?:loses?|lost|loss)"
_SPELLINGS: dict[Kind | Literal["filler"], str] = {
    "split": r"split(?:s|ted)?|spl?",
    "surrender": r"surrender(?:s|ed)?|surr?|r",
    "insurance": rf"(?:insurance|insured?|ins)(?: (?:{_WINS}|{_LOSES}))?",
    "even_money": "even money",
    "double": r"double[sd]?(?:[ -]down)?|dbld?|dd|d(?!:)|[x\u00d7] ?2|2[x\u00d7]",
    "blackjack": rf"(?:(?:{PLAYER}|{DEALER})(?:'s)? )?(?:black ?jack|bj|natural)(?: 3:2)?",
    "dealer_bust": rf"(?:{DEALER}) bust(?:s|ed)?",
    "bust": rf"(?:(?:{PLAYER}) )?bust(?:s|ed)?",
    "win": rf"(?:{DEALER}) {_LOSES}|(?:(?:{PLAYER}) )?{_WINS}|w",
    "loss": rf"(?:{DEALER}) {_WINS}|(?:(?:{PLAYER}) )?{_LOSES}|l",
    "push": r"push(?:ed)?|tied?|stand-?off|draw(?=\W*$)",
    "hit": "hits?",
    "filler": r"stands?|stood|stay(?:s|ed)?|and|then|took|result|no ins(?:urance)?",
}
_NUMBER = r"\d(?:[\d.,]*\d)?"
_MONEY = rf"(?:{CURRENCY} ?{_NUMBER}|{_NUMBER}{CURRENCY}?)"
_WORD = re.compile(
    rf"(?<![\w$€£])(?P<net>[{MINUS}+]{_MONEY}|{CURRENCY}[{MINUS}+]{_NUMBER})(?![\w{SUIT_SIGNS}])"
    rf"|(?:(?:\b(?:bet|stake|wager)|@)[ :=]*|(?:\bat )?(?={CURRENCY}|\b{_NUMBER}{CURRENCY}))"
    rf"(?P<bet>{_MONEY})(?!\w)"
    r"|(?P<sum>\( *\d{1,2} *\)|= *\d{1,2}\b)"
    r"|(?P<unseen>\?+)"
    rf"|(?<!\w)(?:{'|'.join(f'(?P<{kind}>{words})' for kind, words in _SPELLINGS.items())})(?!\w)",
    re.IGNORECASE,
)
_AMOUNT_WON = re.compile(rf"[ :]+({_MONEY})(?=\W*$)")
_PRICE = re.compile(rf"[ :]*(?:{CURRENCY}|{_NUMBER} ?{CURRENCY})")
_PUNCTUATION = re.compile(r"[-+/&()*>=\u2022\u2013\u2014\u2192]|[.!](?!\d)|(?<!\d):|:(?!\d)")
_AND = re.compile(r"\band\b|[&/|]|[\])] *,? *\[", re.IGNORECASE)
_NOTHING = re.compile(r"[-\u2013\u2014.]*|0(?:[.,]0+)?|no?|false|none|n/a|declined|\[\]", re.I)
_GAP = re.compile(r"[,;\n]|\s[-+]\s|  ")

_NO_RANK = "[b-il-prsu-z]"  # So T8vKQ is a round, and "five" is not.
VERSUS = re.compile(rf"(?<!{_NO_RANK})(?:versus|against|vs?)(?!{_NO_RANK})\.?", re.IGNORECASE)
# In a line without "vs" or a side's name, the first of these that it holds stands for "vs".
_DIVIDERS = r"\|", "/", ";", "\t", " - ", r"\] *,? *(?=\[)", r",(?!\d{3})", " {2,}", " "
SIDE = re.compile(
    rf"\b(?:(?P<dealer>{DEALER}|d(?=:))|(?P<player>{PLAYER}|p(?=:)))(?:'s)?(?: hand| cards)?"
    rf"(?: *[:=]|(?: ha[sd])? +(?=[\d?]|[atjqk]\b|{RANK_WORD}))",
    re.IGNORECASE,
)

MENTIONS = {
    "a double": r"doubl|dbl|\bdd\b|\bx ?2\b|\b2x\b|extra bet",
    "a split": r"split|\bspl?\b",
    "a surrender": r"surr|\bsur\b|gave up|half (?:\w+ ){0,2}back",
    "insurance": r"insur|\bins\b|even money",
    "a hit": r"(?:^|\bi |then )(?:hit|drew) (?:an? )?(?:10|[2-9jqk]|ace|ten|jack|queen|king)\b",
    "a bet": r"(?<!side )\b(?:bet|betting|stake|wager)s?\b\D{0,20}\d",
}
"""How free text in lower case may tell of something that changes a round's money."""


def read_round(text: str) -> tuple[tuple[Part, ...], Part]:
    """Read the player's hands and the dealer's."""
    mine, theirs = _cut(text)
    if SIDE.search(text):
        if lone_side(mine) == "dealer" or lone_side(theirs) == "player":
            mine, theirs = theirs, mine
        mine = SIDE.sub(" ; ", mine) if lone_side(mine) == "player" else mine
        theirs = SIDE.sub(" ; ", theirs) if lone_side(theirs) == "dealer" else theirs
    hands, dealer = read_hands(mine), read_part(theirs)
    # People tell a round as it went, and then "10 2 vs 10 hit 7" is their own hit.
    if dealer.words and dealer.says("hit"):
        raise ReplayError("who hit? Keep each side's cards together, like 10 2 7 vs 10 9.")
    if not hands[0].is_a_hand or not (dealer.is_a_hand or VERSUS.search(text)):
        raise _not_two_hands(text)
    return hands, dealer


def lone_side(text: str) -> str | None:
    """Give `player` or `dealer` for a text that holds just that side, such as `Me: 10 8`."""
    names = list(SIDE.finditer(text))
    if len(names) != 1 or VERSUS.search(text) or cards_in(text[: names[0].start()]):
        return None
    return names[0].lastgroup


def _cut(text: str) -> list[str]:
    """Cut a line into its two sides."""
    _check_length(text)
    pieces = VERSUS.split(text)
    if len(pieces) == 1 and (names := list(SIDE.finditer(text))):
        if lone_side(text):
            raise ReplayError("this is one side of a round. Write both, like 10 8 vs K Q.")
        return [text[: names[-1].start()], text[names[-1].start() :]]
    for divider in _DIVIDERS if len(pieces) == 1 else ():
        if len(pieces := re.split(divider, text.strip(" |"))) > 1:
            # What follows the hands, as in "10 8 | K Q | loss", is said of the whole round.
            if not any(map(cards_in, pieces[2:])):
                pieces[1:] = [" ; ".join(pieces[1:])]
            break
    if len(pieces) != 2:
        raise _not_two_hands(text)
    return pieces


@lru_cache(maxsize=2**15)  # A night holds the same few hands many times over.
def read_hands(text: str, numbered_aces: bool = False) -> tuple[Part, ...]:
    """Read the player's side of a round: one hand, or those of a split."""
    _check_length(text)
    numbered_aces = numbered_aces or "[" in text
    hands = joined_into_hands(read_part(piece, numbered_aces) for piece in _AND.split(text))
    # In "8 8 split 8 3 and 8 K", the pair would count twice.
    if hands[1:] and hands[0].says("split") and len(set(values_of(hands[0].cards[:2]))) == 1:
        raise ReplayError("write a split's hands without their pair, like 8 3 and 8 K.")
    if len(hands) == 1 and len(hands[0].cards) > 3:
        runs = list(filter(None, map(cards_in, _GAP.split(text))))
        begin_alike = len(set(values_of([run[0] for run in runs]))) == 1
        if len(runs) > 1 and min(map(len, runs)) > 1 and begin_alike:
            raise ReplayError(
                f"is {quoted(text.strip())} a split? Write a split like 8 3 and 8 K, and one hand"
                " with only single spaces between its cards."
            )
    return hands


def joined_into_hands(parts: Iterable[Part]) -> tuple[Part, ...]:
    """Make a hand of each part that holds cards. Single cards, as in `ten and 8`, are one hand."""
    hands = [Part()]
    for part in parts:
        if part.cards and hands[-1].cards:
            hands.append(Part())
        hands[-1] = hands[-1].then(part)
    return tuple(hands) if any(hand.cards[1:] for hand in hands) else (joined(hands),)


def joined(parts: Iterable[Part]) -> Part:
    return reduce(Part.then, parts, Part())


@lru_cache(maxsize=2**15)
def read_part(text: str, numbered_aces: bool = False) -> Part:
    """Read cards and words. With `numbered_aces`, and in any [list], 1 and 11 are aces."""
    _check_length(text)
    if _RANKS.issuperset(plain := text.split()):  # Most parts are so, and need no search.
        return Part(tuple(plain))
    numbered_aces = numbered_aces or "[" in text
    cards: Ranks = ()
    words: list[Word] = []
    at = 0
    while found := _WORD.search(text, at):
        cards += _cards(text[at : found.start()], cards, numbered_aces)
        kind, at = cast(Kind | Literal["filler", "sum", "unseen"], found.lastgroup), found.end()
        if kind == "unseen":
            cards += (UNSEEN,)
        elif kind == "sum":
            points, soft = hand_score(cards)
            if int(found[0].strip("(= )")) not in (points, points - 10 * soft):
                words += [] if UNSEEN in cards else [Word("wrong_sum", found[0])]
        elif kind in ("net", "bet"):
            # In "bet 25,6 5 9", the 6 may be a card.
            if re.search(r",\d\d?$", found[0]) and re.match(r" +[\dAJQKT]", text[at:]):
                raise _not_understood(found[0])
            words.append(Word(kind, found[0], read_amount(found[kind], "an amount")))
        elif kind != "filler":
            words.append(Word(kind, found[0]))
        if kind == "insurance" and _PRICE.match(text, at):
            raise ReplayError(
                "insurance costs half the bet. Leave out its price, or write a bet as bet 25."
            )
        if kind in ("win", "loss", "push") and (won := _AMOUNT_WON.match(text, at)):
            words.append(Word("amount", won[1], read_amount(won[1], "an amount")))
            at = won.end()
    return Part(cards + _cards(text[at:], cards, numbered_aces), tuple(words))


def _cards(text: str, before: Ranks, numbered_aces: bool) -> Ranks:
    if numbered_aces:
        text = re.sub(r"\b11?\b", "A", text)
    try:
        cards = tuple(ranks_in(_PUNCTUATION.sub(" ", text)))
    except NotACard as error:
        raise _not_understood(error.args[0]) from None
    if re.search(r"\w\W+\w\W*[/|]\W*\w", text):  # Such as "K Q / 9 9", which is two hands.
        raise _not_two_hands(text)
    # 98 alone is a nine and an eight. 22 may be a sum, as may any number beside other cards.
    for number in re.findall(r"\b(?!10\b)\d{2,}\b", text):
        if before or len(number) < len(cards) or re.fullmatch(r"2\d", number):
            raise _not_understood(number)
    return cards


def cards_in(text: str) -> Ranks:
    """Find the cards of a cell that reads as hands. Any other cell has none."""
    with suppress(ReplayError):
        return read_part(_AND.sub(" ", text), True).cards
    return ()


def bet_alone(text: str) -> Money | None:
    """Find the amount of a line that says no more than `bet 25`."""
    with suppress(ReplayError):
        cards, words = read_part(text)
        if not cards and [word.kind for word in words] == ["bet"]:
            return words[0].value
    return None


def is_a_title(text: str) -> bool:
    """Tell whether a line is words that tell of no hand, no side, no move and no money."""
    text = text[:LONGEST_ROUND].lower()
    if not re.search(r"[^\W\d]{3}", _WORD.sub(" ", text)) or count_cards(text) > 1:
        return False
    kinds = {word.lastgroup for word in _WORD.finditer(text)}
    told = "|".join([*MENTIONS.values(), VERSUS.pattern, SIDE.pattern, rf"\b(?:{DEALER})\b"])
    return kinds <= {"filler", "blackjack"} and not re.search(told, text)


def is_nothing(cell: str) -> bool:
    """Tell whether a cell is empty, or holds only a 0, a dash or a no."""
    return bool(_NOTHING.fullmatch(cell))


def names_the_player(text: str) -> bool:
    return bool(re.fullmatch(f"(?:{PLAYER}|p)s?", text.lower()))


def names_the_dealer(text: str) -> bool:
    return bool(re.fullmatch(f"(?:{DEALER}|d)s?", text.lower()))


def _check_length(text: str) -> None:
    if len(text) > LONGEST_ROUND:
        raise ReplayError(f"this is longer than a round's limit of {LONGEST_ROUND:,} characters.")


def _not_understood(text: str) -> ReplayError:
    return ReplayError(
        f"{quoted(text.strip())} is not clearly a card, a move, a bet or a result. Write a round"
        " like 6 5 9 double vs 6 K 4 bet 25, and put # before a remark."
    )


def _not_two_hands(text: str) -> ReplayError:
    return ReplayError(
        f"{quoted(text.strip())} is not clearly two hands. Write one round on each line, with"
        " your cards first, like 10 8 vs K Q, and put # before a remark."
    )
