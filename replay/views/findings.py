"""All that the command found out about a night, for the views to show."""

from collections.abc import Sequence
from dataclasses import dataclass

from replay.money import Money, total
from replay.plan import Plan
from replay.reading.found import ColumnsRead
from replay.verdict import Verdict

AT_A_NAMED_TABLE = "the most money is not worked out at a casino's table"


@dataclass
class Findings:
    """What the command was not given, or could not work out, is None."""

    bet: Money | None
    money: Money | None
    ended_with: Money | None
    columns: ColumnsRead | None
    person: str | None
    verdict: Verdict | None = None
    ranks: Sequence[str] = ()
    """The cards in the order dealt, from which the two plans were made."""
    best: Plan | None = None
    basic: Plan | None = None
    no_maximum: str | None = None
    """Why there are no plans."""

    @property
    def bets(self) -> set[Money]:
        """The different bets that the player made."""
        if self.verdict:
            return {box.bet for played in self.verdict.night.rounds for box in played.boxes}
        return set() if self.bet is None else {self.bet}

    @property
    def final_money(self) -> Money | None:
        """What the rounds come to, or else what the user says."""
        if self.verdict and self.money is not None:
            return total([self.money, self.verdict.review.result])
        return self.ended_with
