"""What the amounts written beside a night's rounds claim that each round won."""

from replay.errors import Unclear
from replay.money import Money, difference, negative, total
from replay.rounds import MONEY_WON, Amounts, Kind, Part, PlayedRound, Word, WrittenRound
from replay.settling.endings import SIGNS


class Ledger:
    """Goes through the rounds in order, since a running total depends on the one before."""

    def __init__(self, amounts: Amounts | None) -> None:
        self._amounts = amounts
        # What each kind of running figure was before the round. None is unknown.
        self._before: dict[Kind, Money | None] = {"so_far": 0, "balance": None}
        self._kind_of_amounts: Kind | None = None

    def claims(self, played: PlayedRound) -> list[Word]:
        """List what the round is said to have won, each as the `value` of the word that says so."""
        written = played.written
        if self._amounts == "ignore" or not written.says(*MONEY_WON, *self._before):
            return []
        claims = []
        if self._amounts != "running" and (own := _own_amount(written)):
            stake = played.staked if self._amounts == "paid" else 0
            claims.append(own._replace(value=difference(own.value, stake)))
        for kind, word in self._running_figures(written).items():
            if (before := self._before[kind]) is not None:
                claims.append(word._replace(value=difference(word.value, before)))
        return claims

    def enter(self, written: WrittenRound, won: Money | None) -> None:
        """Move past a round. `won` is None if it could not be settled."""
        figures = self._running_figures(written)
        for kind, before in self._before.items():
            if kind in figures:
                self._before[kind] = figures[kind].value
            elif before is not None:
                self._before[kind] = None if won is None else total([before, won])

    def _running_figures(self, written: WrittenRound) -> dict[Kind, Word]:
        """Find the last figure of each kind in a round."""
        figures = {word.kind: word for word in written.said("so_far", "balance")}
        if self._amounts == "running" and (amounts := written.said(*MONEY_WON)):
            if self._kind_of_amounts is None:
                # Figures that begin without a sign may be a balance, which need not start at 0.
                self._kind_of_amounts = "so_far" if amounts[0].kind == "net" else "balance"
            figures[self._kind_of_amounts] = amounts[-1]
        return figures


def _own_amount(written: WrittenRound) -> Word | None:
    """Find the one amount for a round. It may be written whole, or for each hand or box."""
    if len(written.hands) == 1:
        wholes = _signed_amounts(written.hands[0].then(written.dealer))
    else:
        beside_hands = [word for hand in written.hands for word in _signed_amounts(hand)]
        wholes = _signed_amounts(written.dealer)
        if len(wholes) in (len(written.hands), len(written.boxes)):
            wholes = [_added(wholes)]
        if beside_hands:
            wholes.append(_added(beside_hands))
    if len({word.value for word in wholes}) > 1:
        raise Unclear(
            "the round has more than one amount",
            "Keep one, like +25, and write a running total like total +40.",
        )
    return wholes[0] if wholes else None


def _signed_amounts(part: Part) -> list[Word]:
    """List a part's amounts. One without a sign is negative beside the word `loss`."""
    is_a_loss = {word.kind for word in part.said(*SIGNS)} == {"loss"}
    return [
        word._replace(value=negative(word.value)) if is_a_loss and word.kind == "amount" else word
        for word in part.said(*MONEY_WON)
    ]


def _added(words: list[Word]) -> Word:
    return Word("net", " ".join(word.text for word in words), total(word.value for word in words))
