"""The words that stand beside cards: moves, bets, results and sums.

    part   = {card | "?" | move | bet | result | sum}
    move   = "hit" | "double" | "split" | "surrender" | "insurance" | "even money"
    bet    = "bet" amount | "$" amount
    result = "win" | "loss" | "push" | "bust" | "dealer busts" | "BJ" | ("+" | "-") amount
           | ("total" | "balance") amount
    sum    = "(" number ")"

Each word in quotation marks has the other spellings in `_SPELLINGS`. None of them may mean anything
else at a card table: a lone `D` is a double to some players, and to others a queen.
"""

import re
from contextlib import suppress
from functools import lru_cache
from typing import cast

from protocol.cards import RANKS, SOFT_BONUS
from replay.errors import ReplayError, Unclear, quoted
from replay.money import CURRENCY, MINUS, Money, read_amount
from replay.reading.cards import SUIT_SIGNS, NotACard, ranks_in
from replay.rounds import Kind, Part, Word
from replay.rules import UNSEEN, Ranks, hand_score

PLAYER = "me|mine|my|myself|i|you|your|yours|player|hero"
DEALER = "dealer|dlr|house|bank|banker|croupier"
LONGEST_ROUND = 1000
"""In characters."""

_NUMBER = r"\d(?:[\d.,]*\d)?"
_UNIT = r"(?: ?(?:eur|euros?|usd|dollars?|bucks|gbp|pounds|quid|chf|chips)\b)?"
MONEY = rf"(?:{CURRENCY} ?{_NUMBER}|{_NUMBER}(?: ?{CURRENCY}(?! ?\d))?)"
_SIGNED_MONEY = rf"(?:[{MINUS}+]{MONEY}|{CURRENCY}[{MINUS}+]{_NUMBER})"
# The group of each is named for the kind of its word, and holds the amount.
_AMOUNTS = (
    rf"\b(?:running(?: total)?|total|so far)[ :=]*(?P<so_far>{_SIGNED_MONEY})",
    rf"\b(?:bal|balance|bankroll|stack)[ :=]*(?P<balance>{MONEY})",
    rf"(?<![\w$€£.,])\u00b1?(?P<net>{_SIGNED_MONEY}|{CURRENCY}?0(?:[.,]00?)?(?![.,]\d))",
    rf"\b(?:total (?:bet|stake)|staked)[ :=]*(?P<staked>{MONEY})",
    rf"(?:(?:\b(?:bet|stake|wager)|@)[ :=]*|(?:\bat )?(?={CURRENCY}|\b{_NUMBER}{CURRENCY}))"
    rf"(?P<bet>{MONEY})",
)
_WINS = "(?:wins?|won)"
_LOSES = "(?:loses?|lost|loss)"
_SPELLINGS = {
    "split": r"(?:re-?)?split(?:s|ted)?|spl?",
    "surrender": r"surrender(?:s|ed)?|surr?",
    "insurance": rf"(?:insurance|insured?|ins)(?: \(?(?:{_WINS}|{_LOSES}|taken))?",
    "even_money": "even money",
    "double": r"double[sd]?(?:[ -]down)?|dbld?|dd|[x\u00d7]2|2[x\u00d7]",
    "box": r"(?:^|(?<=\())(?:[2-7]|two|three) (?:boxes|spots)|boxes|spots",
    "blackjack": rf"(?:(?:{PLAYER}|{DEALER})(?:'s| has| had)? )?(?:black ?jack|bj|natural)",
    "dealer_bust": rf"(?:{DEALER}) bust(?:s|ed)?",
    "bust": rf"(?:(?:{PLAYER}) )?bust(?:s|ed)?",
    "win": rf"(?:{DEALER}) {_LOSES}|(?:(?:{PLAYER}) )?{_WINS}|w",
    "loss": rf"(?:{DEALER}) {_WINS}|(?:(?:{PLAYER}) )?{_LOSES}|l",
    "push": r"push(?:ed)?|tied?|stand-?off|draw(?=\W*$)",
    "hit": r"hits?(?: ?[x\u00d7] ?\d| twice)?|drew|draws",
    "filler": r"stands?|stood|stay(?:s|ed)?|and|then|took|got|gets|an|with|shows|showing|each|both"
    r"|result|outcome|net|(?:no|declined) ins(?:urance)?|insurance declined"
    r"|(?:on )?(?:the )?(?:first|second|third|1st|2nd|3rd) hand",
}
_SUM = (
    r"\( *(?:(?:total|sum|soft|hard)[ :=]*)*\d{1,2}(?: *\)|(?=,? *(?:bust|w[io]n|los|push)))"
    r"|(?:=|\b(?:total|sum)\b:?|(?=\b(?:soft|hard) )) *(?:soft |hard )?\d{1,2}\b"
)
# "insurance declined" must be tried before "insurance".
_NAMED_WORDS = "|".join(
    f"(?P<{kind}>{_SPELLINGS[kind]})" for kind in sorted(_SPELLINGS, key=lambda k: k != "filler")
)
WORD = re.compile(
    rf"(?:{'|'.join(_AMOUNTS)}){_UNIT}(?![\w{SUIT_SIGNS}])"
    rf"|(?P<sum>{_SUM})|(?P<unseen>\?+)|(?<![\w])(?:{_NAMED_WORDS})(?![\w]|-off)",
    re.IGNORECASE,
)
# In "won 10 8", the 10 is a card.
_NO_CARD_FOLLOWS = rf"(?={_UNIT}(?:\W*$|\W+(?:bet|bal|total)))"
_AMOUNT_WON = re.compile(
    rf"[ :]+(?P<amount>(?={CURRENCY}){MONEY}|{MONEY}{_NO_CARD_FOLLOWS}){_UNIT}",
    re.IGNORECASE,
)
_PRICE = re.compile(rf"[ :(]*(?:for )?(?:{CURRENCY}|{_NUMBER} ?{CURRENCY})")
_PUNCTUATION = re.compile(r"[-+/&()*>=\u2022\u2013\u2014\u2192]|[.!](?!\d)|(?<!\d):|:(?!\d)")
_TWO_HANDS = re.compile(r"\w\W+\w\W*[/|]\W*\w")
_VERBS = r"hits?|got|gets|took|drew|draws|with|show\w*|ha[sd]|have|doubled?|down"
_A_AFTER_A_VERB = re.compile(rf"\b(?i:{_VERBS}) a +(?:10|[2-9JQKjqk])\b")
_RANKS = frozenset(RANKS)
_HIGHEST_SUM = 30


@lru_cache(maxsize=2**15)  # A night holds the same few hands many times over.
def read_part(text: str, numbered_aces: bool = False) -> Part:
    """Read cards and words. With `numbered_aces`, and in any [list], 1 and 11 are aces."""
    check_length(text)
    if _RANKS.issuperset(plain := text.split()):  # Most parts are so, and need no search.
        return Part(tuple(plain))
    check_articles(text)
    numbered_aces = numbered_aces or "[" in text
    part = Part()
    at = 0
    while found := WORD.search(text, at):
        between = _cards(text[at : found.start()], part.cards, numbered_aces)
        follows_a_move = not between and part.words and part.words[-1].kind in ("double", "split")
        part = part.then(Part(between))
        part = part.then(_meaning(found, part.cards, bool(follows_a_move)))
        at = found.end()
        if found.lastgroup in ("win", "loss", "push", "bust", "blackjack", "dealer_bust"):
            won = _AMOUNT_WON.match(text, at)
            # After "bust", a bare number is the hand's sum or a card.
            if won and (found.lastgroup in ("win", "loss", "push") or not won["amount"].isdigit()):
                part = part.saying((Word("amount", won["amount"], amount_in(won["amount"])),))
                at = won.end()
    return part.then(Part(_cards(text[at:], part.cards, numbered_aces)))


def _meaning(found: re.Match[str], cards: Ranks, follows_a_move: bool) -> Part:
    """Say what a word adds to a hand that holds these cards so far."""
    kind = found.lastgroup
    rest = found.string[found.end() :]
    if kind == "filler":
        return Part()
    if kind == "unseen":
        return Part((UNSEEN,))
    if kind == "sum":
        return Part() if _adds_up(cards, found[0]) else Part(words=(Word("wrong_sum", found[0]),))
    if kind == "insurance" and _PRICE.match(rest):
        raise Unclear(
            "insurance always costs half the bet", "Leave out its price, or write a bet as bet 25."
        )
    if kind not in ("so_far", "balance", "net", "staked", "bet"):
        return Part(words=(Word(cast(Kind, kind), found[0]),))
    # In "bet 25,6 5 9", the 6 may be a card.
    if re.search(r",\d\d?$", found[0]) and re.match(r" +[\dAJQKT]", rest):
        raise _not_understood(found[0])
    amount = amount_in(found[kind])
    if kind == "bet" and follows_a_move:
        kind = "bet_after_move"
    return Part(words=(Word(cast(Kind, kind), found[0], amount),))


def _adds_up(cards: Ranks, written_sum: str) -> bool:
    points, soft = hand_score(cards)
    told = int(re.sub(r"\D", "", written_sum))
    return UNSEEN in cards or told in (points, points - SOFT_BONUS * soft)


def _cards(text: str, before: Ranks, numbered_aces: bool) -> Ranks:
    """Read what stands between two words, which must be cards."""
    if numbered_aces:
        text = re.sub(r"\b11?\b", "A", text)
    numbers = re.findall(r"\b(?!10\b)\d{2,}\b", text)
    is_alone = not before and len(numbers) == len(re.findall(r"\w+", text)) == 1
    if is_alone and 11 <= int(numbers[0][:3]) <= _HIGHEST_SUM:
        raise Unclear(
            "a sum does not show the moves",
            "Write each hand's cards, like 10 8 and not 18.",
            quoted(numbers[0]),
        )
    try:
        cards = tuple(ranks_in(_PUNCTUATION.sub(" ", text)))
    except NotACard as error:
        raise _not_understood(error.word) from None
    # 98 alone is a nine and an eight. Beside other cards, such a number may be a sum or a bet.
    if numbers and not is_alone:
        raise _not_understood(numbers[0])
    if _TWO_HANDS.search(text):
        raise one_hand_or_two(text)
    return cards


def amount_in(text: str) -> Money:
    try:
        return read_amount(text, "an amount")
    except ReplayError as error:
        raise Unclear(str(error), "Correct it.") from None


def cards_in(text: str) -> Ranks:
    """Find the cards of a cell that reads as hands. Any other cell has none."""
    with suppress(Unclear):
        return read_part(re.sub("[/|]", " ", text), True).cards
    return ()


def check_length(text: str) -> None:
    if len(text) > LONGEST_ROUND:
        problem = f"this is longer than a round's limit of {LONGEST_ROUND:,} characters"
        raise Unclear(problem, "Write one round on each line.")


def check_articles(text: str) -> None:
    if found := _A_AFTER_A_VERB.search(text):
        advice = "Write an ace as A, and leave out the word a."
        raise Unclear("the a may be an ace or a word", advice, quoted(found[0]))


def not_two_sides(text: str) -> Unclear:
    return Unclear(
        "this is not clearly your cards and the dealer's",
        "Write one round on each line, with your cards first and vs between the sides, like 10 8"
        " vs K Q. Put # before a remark.",
        quoted(text),
    )


def one_hand_or_two(text: str) -> Unclear:
    return Unclear(
        "this may be one hand or two",
        "Put only single spaces between the cards of one hand. Before the vs, put and between the"
        " hands of a split, and / between boxes.",
        quoted(text),
    )


def _not_understood(word: str) -> Unclear:
    if len(word.strip()) == 1 and word.strip().isalpha():
        return Unclear(
            "a lone letter may be a card or a move",
            "Write the cards as A, 2 to 10, J, Q and K, and write out double and surrender.",
            quoted(word),
        )
    return Unclear(
        "this is not clearly a card, a move, a bet or a result",
        "Write a round like 6 5 9 double vs 6 K 4 bet 25 +50, and put # before a remark.",
        quoted(word),
    )
