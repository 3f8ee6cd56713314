"""What the readers find in a text."""

from dataclasses import dataclass, field

from replay.errors import Questions
from replay.money import Money
from replay.reading.cards import Lines
from replay.reading.prose import BACK_TO, bet_told_of, may_change_the_bet
from replay.reading.setting import Setting
from replay.rounds import WrittenRound


@dataclass(frozen=True)
class ColumnsRead:
    """The headings that were used for each role, and the others."""

    used: dict[str, list[str]]
    passed_over: list[str]


@dataclass
class Reading:
    """A plain list of `ranks` in the order dealt, or else `rounds` and the lines around them."""

    standing_bet: Money | None
    """`--bet`, and then the amount of each line such as `bet 25`, as the readers go down."""
    is_a_list: bool = False
    ranks: list[str] = field(default_factory=list)
    rounds: list[WrittenRound] = field(default_factory=list)
    questions: Questions = field(default_factory=Questions)
    """About the lines that could not be read, and so are not among the rounds."""
    signs: list[tuple[int, list[str]]] = field(default_factory=list)
    """Each line that names rules of the table, with their words."""
    earlier_bets: set[Money | None] = field(default_factory=set)
    """Each standing bet that a later line replaced."""
    bet_lines: list[int] = field(default_factory=list)
    """The lines that set the standing bet."""
    titles: Lines = field(default_factory=list)
    """What was left of the lines that are no rounds, once any rules and bet had been read."""
    remarks: Lines = field(default_factory=list)
    """The lines that begin with a #."""
    totals: list[tuple[int, Money]] = field(default_factory=list)
    """The lines such as `Total: +40`, with their amounts."""
    columns: ColumnsRead | None = None
    """None unless it is a sheet."""
    bets_are_named: bool = False
    """Whether `--columns` has said what kind of bets the sheet holds."""
    person: str | None = None
    """Whose rounds these are, in a sheet of several people."""

    def adopt(self, line: int, setting: Setting) -> None:
        """Take in a line that is no round."""
        if setting.sign:
            self.signs.append((line, setting.sign))
        if setting.bet is not None:
            self.earlier_bets.add(self.standing_bet)
            self.standing_bet = setting.bet
            self.bet_lines.append(line)
        if setting.rest:
            self.titles.append((line, setting.rest))

    def handle_talk_of_a_bet(self, line: int, text: str) -> bool:
        """Take in or ask about a line that seems to set the bet, and tell whether it was one."""
        bet = bet_told_of(text)
        if bet is None:
            return False
        if bet in self.earlier_bets and BACK_TO.fullmatch(text):
            self.adopt(line, Setting([], bet, ""))
        else:
            self.questions.ask(line, may_change_the_bet(text, bet))
            # There will be no verdict. With this bet, the rounds below raise no further questions.
            self.standing_bet = bet or self.standing_bet
        return True
