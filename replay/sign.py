"""A table's rules in words: read as a felt or a player puts them, and written in our own.

Each rule has a few short words of ours, such as `S17` and `H17`. A sign is a list of these.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from replay.casino import ANY_TWO_CARDS, MOST_HANDS, PUZZLE, SIX_TO_FIVE, THREE_TO_TWO, CasinoTable
from replay.errors import ReplayError, Unclear, checked_text, quoted

THE_WORDS = (
    "The words are: 1 deck to 8 decks; S17 or H17; double any, double 9-11 or double 10-11; DAS or"
    " no DAS; split to 2, 3 or 4; RSA; surrender; no hole card; 3:2 or 6:5."
)


class _Meaning(NamedTuple):
    rule: str
    """A field of `CasinoTable`."""
    value: Any
    spellings: str
    """A pattern for text in lower case, without punctuation. Its spaces may be left out."""


def _decks(decks: int, names: str) -> _Meaning:
    return _Meaning("decks", decks, f"(?:{decks}|{names}) decks?|decks {decks}|{decks}d")


def _most_hands(hands: int, name: str) -> _Meaning:
    spellings = f"(?:re )?split (?:up )?to (?:{hands}|{name})(?: hands)?"
    return _Meaning("most_hands", hands, spellings)


def _allowed(rule: str, spellings: str) -> _Meaning:
    return _Meaning(rule, True, f"(?:{spellings})(?: yes)?")


def _forbidden(rule: str, spellings: str, short: str) -> _Meaning:
    denied = f"(?:no|without) (?:{spellings})|(?:{spellings}) (?:is )?not (?:allowed|offered)"
    return _Meaning(rule, False, f"{denied}|{short}")


_DOUBLE = "doubl(?:e|es|ing) (?:down )?(?:allowed )?(?:only )?(?:on )?(?:hard )?"
_DAS = "das|doubl(?:e|ing) (?:down )?(?:allowed )?after (?:a )?split(?:s|ting)?"
_RSA = "rsa|re split(?:ting)? (?:of )?aces"
_SURRENDER = "(?:late )?surrender|ls"
_STANDS = "(?:stand|stay)s? (?:on )?(?:all |any |soft )?17(?: s)?"
_MEANINGS = {
    "1 deck": _decks(1, "one|single"),
    "2 decks": _decks(2, "two|double"),
    "3 decks": _decks(3, "three"),
    "4 decks": _decks(4, "four"),
    "5 decks": _decks(5, "five"),
    "6 decks": _decks(6, "six"),
    "7 decks": _decks(7, "seven"),
    "8 decks": _decks(8, "eight"),
    "S17": _Meaning("hits_soft_17", False, f"s 17|{_STANDS}"),
    "H17": _Meaning("hits_soft_17", True, "h 17|(?:hit|draw)s? (?:on |to )?(?:a )?soft 17(?: s)?"),
    "double any": _Meaning(
        "doubles", ANY_TWO_CARDS, f"doa|da2|{_DOUBLE}any(?: (?:first )?(?:two|2) cards| two)?"
    ),
    "double 9-11": _Meaning(
        "doubles",
        frozenset({(9, False), (10, False), (11, False)}),
        f"{_DOUBLE}9 (?:10 )?(?:to |or |and )?11",
    ),
    "double 10-11": _Meaning(
        "doubles", frozenset({(10, False), (11, False)}), f"{_DOUBLE}10 (?:to |or |and )?11"
    ),
    "DAS": _allowed("double_after_split", _DAS),
    "no DAS": _forbidden("double_after_split", _DAS, "ndas"),
    "split to 2": _most_hands(2, "two"),
    "split to 3": _most_hands(3, "three"),
    "split to 4": _most_hands(MOST_HANDS, "four"),
    "RSA": _allowed("resplit_aces", _RSA),
    "no RSA": _forbidden("resplit_aces", _RSA, "nrsa"),
    "surrender": _allowed("surrender", _SURRENDER),
    "no surrender": _forbidden("surrender", _SURRENDER, "surrender no$"),
    "hole card": _Meaning("hole_card", True, "hole card|peeks"),
    "no hole card": _Meaning(
        "hole_card", False, "e?nhc|(?:european )?(?:no|without(?: a)?) (?:hole(?: card)?|peek)"
    ),
    "3:2": _Meaning("blackjack_pays", THREE_TO_TWO, "3 (?:to )?2"),
    "6:5": _Meaning("blackjack_pays", SIX_TO_FIVE, "6 (?:to )?5"),
}
# What a felt says that holds at every table, and the small words between the rules.
_NO_RULE = (
    "(?:draw|hit)s? (?:to |on )?16|draws? to 17|stands? on hard 17|insurance pays 2 (?:to )?1"
    "|split aces (?:receive|get) (?:only )?(?:one|1) card(?: each)?"
    "|(?:one|1) card (?:on|to) split aces"
    "|(?:for )?(?:black jacks?|bj)|dealer|must|pays?|paid|and|the|a|an|is|at|with|only|allowed"
    "|offered|table|rules?|shoe|game"
)
# In running text, these words more often tell of a hand than of the table.
_ALSO_OF_A_HAND = {"surrender", "hole card"}


def read_table(sign: str | None) -> CasinoTable:
    """Read a text such as `6 decks, H17, 6:5`, or the one word `puzzle`."""
    if sign is None:
        return CasinoTable()
    return _read_table(checked_text(sign, "the table"))


@lru_cache(maxsize=100)  # A program may ask for the odds of many hands at one table.
def _read_table(sign: str) -> CasinoTable:
    return PUZZLE if _plain(sign) == "puzzle" else table_of(read_sign(sign))


def read_sign(sign: str) -> list[str]:
    """Put a whole text in our words. It is a ReplayError if any of it is no rule."""
    words = []
    for piece in split_into_pieces(sign):
        found = rules_of(piece)
        if found is None:
            raise ReplayError(
                f"{quoted(piece)} is not a rule of a table. {THE_WORDS} The word puzzle stands"
                " alone."
            )
        words += found
    return words


def split_into_pieces(text: str) -> list[str]:
    """Cut a text at the punctuation between rules, which is not that of `9, 10 or 11` or `2,50`."""
    return re.split(
        r",(?!\d\d| ?(?:1[01]|or|and 11)\b)|[;|()\t\u00b7\u2022]|[.!] | [-\u2013\u2014/] ", text
    )


def rules_of(text: str) -> list[str] | None:
    """Put a text in our words, or give None if it holds anything but rules."""
    if text.strip() in _MEANINGS:  # Our own words need not wait for the patterns to compile.
        return [text.strip()]
    words = []
    rest = _plain(text)
    while rest:
        # The longest spelling wins, so that "surrender not allowed" is not "surrender".
        starts = ((word, pattern.match(rest)) for word, pattern in _patterns().items())
        lengths = {word: found.end() for word, found in starts if found}
        if not lengths:
            return None
        word = max(lengths, key=lengths.__getitem__)
        if word:
            words.append(word)
        rest = rest[lengths[word] :].lstrip()
    return words


def rules_mentioned(text: str) -> list[str]:
    """Find the rules that a remark tells of, among any other words."""
    plain = _plain(text)
    mentions = []
    for word, pattern in _patterns().items():
        if word and (found := pattern.search(plain)):
            mentions.append((word, found))
    return [
        word
        for word, found in mentions
        if _is_clear_mention(word, found[0], text)
        and not any(found[0] in other[0] for longer, other in mentions if longer != word)
    ]


def _is_clear_mention(word: str, spelling: str, text: str) -> bool:
    """Tell a rule from what is also written of a hand: `6 5`, `2d`, `I stood on 17`."""
    if _MEANINGS[word].rule == "blackjack_pays":
        return bool(re.search(rf"(?<![\d:/]){word[0]} ?(?::|to) ?{word[2]}\b", text))
    if _MEANINGS[word].rule == "hits_soft_17":
        return spelling[1:].strip() == "17" or "dealer" in text.lower()
    return word not in _ALSO_OF_A_HAND and not re.fullmatch(r"\dd|das|doubl.* any", spelling)


def table_of(words: Iterable[str]) -> CasinoTable:
    """Make the table that these words describe. It is Unclear if two of them contradict."""
    said: dict[str, str] = {}
    for word in words:
        earlier = said.setdefault(_MEANINGS[word].rule, word)
        if earlier != word:
            raise Unclear(f"a table cannot be both {earlier} and {word}", "Keep one of them.")
    return with_words(CasinoTable(), said.values())


def with_words(table: CasinoTable, words: Iterable[str]) -> CasinoTable:
    return table._replace(**{_MEANINGS[word].rule: _MEANINGS[word].value for word in words})


def words_of(table: CasinoTable) -> list[str]:
    """List one word for each rule of a casino's table."""
    return [word for word, (rule, value, _) in _MEANINGS.items() if getattr(table, rule) == value]


def full_sign(table: CasinoTable) -> str:
    """Write all of a table's rules. A hole card goes without saying, as it does on a felt."""
    return ", ".join(word for word in words_of(table) if word != "hole card")


def short_sign(table: CasinoTable) -> str:
    """Write the decks, and each rule that is not the usual one."""
    decks, *others = words_of(table)
    usual = words_of(CasinoTable())
    return ", ".join([decks, *(word for word in others if word not in usual)])


@cache  # A night that names no table need not wait for these to compile.
def _patterns() -> dict[str, re.Pattern[str]]:
    """Compile each word's spellings. The word for what is no rule is empty."""
    spellings = {word: meaning.spellings for word, meaning in _MEANINGS.items()}
    spellings[""] = _NO_RULE
    return {
        word: re.compile(rf"\b(?:{pattern.replace(' ', ' ?')})\b")
        for word, pattern in spellings.items()
    }


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text.lower()).strip()
