"""A person as a player: shows the dealer's messages and reads typed moves."""

from collections.abc import Callable
from textwrap import indent
from typing import TextIO

from rich.console import Console
from rich.text import Text

from player.loop import Tracker
from player.script import WORDS
from protocol.cards import SUIT_SYMBOLS, TWENTY_ONE, Card
from protocol.messages import SHUFFLE, Deal, Message, Note, Reward
from protocol.replies import MAX_LINE_BYTES
from protocol.rules import QUIT, Move, Position
from protocol.text import count, printable, quote

_TYPED: dict[str, Move] = {**WORDS, "q": QUIT, "exit": QUIT}


class Human(Tracker):
    """You, at the keyboard."""

    def __init__(
        self, keyboard: TextIO, screen: TextIO, hint: Callable[[Position], str] | None = None
    ) -> None:
        super().__init__()
        self._keyboard = keyboard
        self._console = Console(file=screen, highlight=False, markup=False, soft_wrap=True)
        self._echoes = keyboard.isatty() and screen.isatty()
        self._draws_cards = screen.isatty() and self._console.encoding.startswith("utf")
        self._hint = hint
        self._games = 0
        self._points = 0

    def hear(self, message: Message) -> None:
        """Track a message, and show it."""
        super().hear(message)
        if message is SHUFFLE:
            if not self._games:  # The welcome waits until now, as rules follow the greeting.
                self._welcome()
            self._console.print("\nShuffle: all 52 cards are back in the deck.", style="cyan")
        elif isinstance(message, Deal):
            self._show_hand()
        elif isinstance(message, Reward):
            self._show_reward(message.points)
        elif isinstance(message, Note):
            self._console.print(printable(message.text))

    def move(self, position: Position) -> Move:
        if self._hint:
            self._console.print(indent(self._hint(position), "  "), style="dim")
        while True:
            self._console.print("hit or stand? ", end="", style="bold")
            typed = self._keyboard.readline(MAX_LINE_BYTES)
            if not typed or not self._echoes:
                self._console.print()
            if not typed:
                return QUIT
            word = typed.removeprefix("\ufeff").strip()
            if move := _TYPED.get(word.lower()):
                return move
            if word:
                self._console.print(f"{quote(word)} is not a move. Type hit, stand or quit.")

    def _welcome(self) -> None:
        rules = self.rules
        self._console.print(
            f"Slackjack: a hand pays its sum, {rules.exactly} for exactly {rules.target}"
            f" and {rules.bust} above it.\nType hit (h), stand (s) or quit."
        )

    def _show_hand(self) -> None:
        hand, total, soft, _ = self.position()
        if len(hand) == 1:
            self._console.print(f"\nGame {self._games + 1}", style="bold")
        cards = Text(" " if self._draws_cards else ", ").join(map(self._face, hand))
        kind = " (soft)" if soft else ""
        self._console.print(Text.assemble("  ", cards, f"  sum {total}{kind}"))

    def _face(self, card: Card) -> Text:
        if not self._draws_cards:
            return Text(f"{card.rank} of {card.suit}")
        ink = "red" if card.suit in ("diamonds", "hearts") else "black"
        return Text(f" {card.rank}{SUIT_SYMBOLS[card.suit]} ", style=f"{ink} on bright_white")

    def _show_reward(self, points: int) -> None:
        self._games += 1
        self._points += points
        rules = self.rules
        cheer = "Twenty-one! " if rules.target == TWENTY_ONE else f"Exactly {rules.target}! "
        remarks = {rules.bust: ("Bust. ", "red"), rules.exactly: (cheer, "green")}
        average = f"Average {self._points / self._games:.2f} after {count(self._games, 'game')}."
        self._console.print(
            Text.assemble("  ", remarks.get(points, ""), f"Reward {points}. {average}")
        )
