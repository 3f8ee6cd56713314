"""Exact amounts of money: read, counted and written without a float."""

import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal, Inexact
from functools import reduce

from replay.errors import ReplayError, quoted

Money = int | Decimal
"""An `int` whenever the amount is whole."""

MAX_DIGITS = 30
# Our own context, so that a caller's cannot round. Amounts within MAX_DIGITS never fill it.
_EXACT = Context(prec=4 * MAX_DIGITS, traps=[Inexact])
_ROUNDING = Context(prec=4 * MAX_DIGITS, rounding=ROUND_HALF_UP)
_AMOUNT = re.compile(r"(-?)[$€£]?((?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]*)(?:\.[0-9]+)?)")


def read_amount(text: str, name: str, *, positive: bool = False) -> Money:
    """An amount typed as `25`, `2.50`, `1,000` or `$25`."""
    match = _AMOUNT.fullmatch(text.strip())
    if not match or not match[2]:
        hint = "" if text else " (a shell swallows an unquoted $)"
        raise ReplayError(
            f"{name} must be an amount like 25, 2.50 or 1,000, not {quoted(text)}{hint}"
        )
    return checked(Decimal(match[1] + match[2].replace(",", "")), name, positive=positive)


def checked(amount: Money, name: str, *, positive: bool = False) -> Money:
    if isinstance(amount, bool) or not isinstance(amount, int | Decimal):
        raise ReplayError(f"{name} must be an int or a Decimal, not a {type(amount).__name__}")
    exact = Decimal(amount)
    if not exact.is_finite() or exact < 0 or (positive and not exact):
        raise ReplayError(f"{name} must be {'more than 0' if positive else '0 or more'}")
    if exact.adjusted() >= MAX_DIGITS or int(exact.as_tuple().exponent) < -MAX_DIGITS:
        raise ReplayError(f"{name} has more than {MAX_DIGITS} digits")
    return _simplest(exact)


def half_bets(money: Money, bet: Money) -> int:
    """How many whole half bets the money holds."""
    return int(_EXACT.divide_int(money, _EXACT.divide(bet, 2)))


def add_half_bets(money: Money, count: int, bet: Money) -> Money:
    return _simplest(_EXACT.fma(count, _EXACT.divide(bet, 2), money))


def share(amount: Money, times: int, parts: int) -> Money:
    """`amount * times / parts`, which must be an exact decimal."""
    return _simplest(_EXACT.divide(_EXACT.multiply(amount, times), parts))


def difference(first: Money, second: Money) -> Money:
    return _simplest(_EXACT.subtract(first, second))


def total(amounts: Iterable[Money]) -> Money:
    return _simplest(reduce(_EXACT.add, amounts, Decimal(0)))


def in_cents(shares: Iterable[tuple[Money, float]]) -> Money:
    """The sum of so many times each amount, rounded to the cent."""
    exact = Decimal(0)
    for amount, times in shares:
        exact = _ROUNDING.fma(amount, Decimal(repr(times)), exact)
    return _simplest(_ROUNDING.quantize(exact, Decimal("0.01")))


def plain(amount: Money) -> str:
    """An amount written for programs: `1007.5`."""
    return f"{Decimal(amount):f}"


def pretty(amount: Money) -> str:
    """An amount written for people: `1,007.50`."""
    whole, _, fraction = f"{Decimal(amount):,f}".partition(".")
    return f"{whole}.{fraction:0<2}" if fraction else whole


def with_cents(amount: Money) -> str:
    """An amount written for a column of figures: `1,007.00`."""
    return f"{pretty(amount)}.00" if isinstance(amount, int) else pretty(amount)


def signed(amount: Money) -> str:
    """A gain or a loss: `+7.50`, `-7.50` or `0.00`."""
    return f"+{with_cents(amount)}" if amount > 0 else with_cents(amount)


def _simplest(amount: Decimal) -> Money:
    return int(amount) if amount == int(amount) else amount.normalize(_EXACT)
