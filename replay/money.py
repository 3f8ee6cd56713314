"""Exact amounts of money: read, counted and written without a float."""

import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal, Inexact
from functools import lru_cache

from replay.errors import ReplayError, quoted

Money = int | Decimal
"""An `int` whenever the amount is whole."""

MAX_DIGITS = 30
# Our own context, so that a caller's cannot round. Amounts within MAX_DIGITS never fill it.
_EXACT = Context(prec=4 * MAX_DIGITS, traps=[Inexact])
_ROUNDING = Context(prec=4 * MAX_DIGITS, rounding=ROUND_HALF_UP)
CURRENCY = "[$€£¥]"
MINUS = "-\u2212\u2013"
_AMOUNT = re.compile(
    rf"(?P<sign>[{MINUS}+(]?) ?(?:{CURRENCY} ?)?(?P<inner_sign>[{MINUS}+]?)(?P<number>"
    r"[1-9]\d{0,2}(?P<gap>[,. '])\d{3}(?:(?P=gap)\d{3})*(?:(?!(?P=gap))[.,]\d+)?"
    r"|\d+|\d*\.\d+|\d+,\d\d?|\d+(?:[.,]\d+)?[Ee][-+]?\d{1,3}"
    rf")(?: ?{CURRENCY})?\)?",
    re.ASCII,
)
_ONE_OR_A_THOUSAND = re.compile(r"[1-9]\d{0,2}\.\d{3}")


def is_amount(text: str) -> bool:
    return bool(_AMOUNT.fullmatch(text))


def read_amount(text: str, name: str) -> Money:
    """Read `25`, `2.50`, `2,50`, `$1,000`, `2.5E+01`, `+25`, `-25`, or `(25.00)` for -25."""
    found = _AMOUNT.fullmatch(text.strip())
    if not found or _ONE_OR_A_THOUSAND.fullmatch(found["number"]):
        hint = "" if text else " (a shell swallows an unquoted $)"
        raise ReplayError(
            f"{name} must be written like 25, 2.50 or 1,000, not {quoted(text)}{hint}"
        )
    digits = found["number"].replace(found["gap"] or "", "").replace(",", ".")
    size = checked(Decimal(digits), name)
    return size if found["sign"] + found["inner_sign"] in ("", "+") else negative(size)


def checked(amount: Money, name: str, *, positive: bool = False) -> Money:
    if isinstance(amount, bool) or not isinstance(amount, int | Decimal):
        raise ReplayError(f"{name} must be an int or a Decimal, not a {type(amount).__name__}")
    exact = Decimal(amount)
    if not exact.is_finite() or exact < 0 or (positive and not exact):
        raise ReplayError(f"{name} must be {'more than 0' if positive else '0 or more'}")
    if exact.adjusted() >= MAX_DIGITS or int(exact.as_tuple().exponent) < -MAX_DIGITS:
        raise ReplayError(f"{name} has more than {MAX_DIGITS} digits, which is the limit")
    return _simplest(exact)


def half_bets(money: Money, bet: Money) -> int:
    """Count the whole half bets that the money holds."""
    return int(_EXACT.divide_int(money, _EXACT.divide(bet, 2)))


def add_half_bets(money: Money, count: int, bet: Money) -> Money:
    return _simplest(_EXACT.fma(count, _EXACT.divide(bet, 2), money))


@lru_cache(maxsize=2**10)  # A night has few different bets and gains.
def share(amount: Money, times: int, parts: int) -> Money:
    """Work out `amount * times / parts`, which must be an exact decimal."""
    return _simplest(_EXACT.divide(_EXACT.multiply(amount, times), parts))


def negative(amount: Money) -> Money:
    """Change the sign. A plain minus would round a Decimal by the caller's context."""
    return difference(0, amount)


def sign_of(amount: Money) -> int:
    return (amount > 0) - (amount < 0)


def difference(first: Money, second: Money) -> Money:
    return _simplest(_EXACT.subtract(first, second))


def total(amounts: Iterable[Money]) -> Money:
    result: Money = 0
    for amount in amounts:
        # Most amounts are whole, and adding those as Decimals would slow a long night by a tenth.
        are_whole = isinstance(result, int) and isinstance(amount, int)
        result = result + amount if are_whole else _simplest(_EXACT.add(result, amount))
    return result


def in_cents(shares: Iterable[tuple[Money, float]]) -> Money:
    """Multiply each amount by the number beside it, add them up, and round to the cent."""
    exact = Decimal(0)
    for amount, times in shares:
        exact = _ROUNDING.fma(amount, Decimal(repr(times)), exact)
    return _simplest(_ROUNDING.quantize(exact, Decimal("0.01")))


def to_the_cent(amount: Money) -> Money:
    return in_cents([(amount, 1)])


def plain(amount: Money) -> str:
    """Write an amount for programs: `1007.5`."""
    return f"{Decimal(amount):f}"


def pretty(amount: Money) -> str:
    """Write an amount for people: `1,007.50`."""
    whole, _, fraction = f"{Decimal(amount):,f}".partition(".")
    return f"{whole}.{fraction:0<2}" if fraction else whole


def with_cents(amount: Money) -> str:
    """Write an amount for a column of figures: `1,007.00`."""
    return f"{pretty(amount)}.00" if isinstance(amount, int) else pretty(amount)


def signed(amount: Money) -> str:
    """Write a gain or a loss: `+7.50`, `-7.50` or `0.00`."""
    return f"+{with_cents(amount)}" if amount > 0 else with_cents(amount)


def _simplest(amount: Decimal) -> Money:
    return int(amount) if amount == int(amount) else amount.normalize(_EXACT)
