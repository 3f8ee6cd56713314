"""What only staff can settle. All of it is asked at once, and each question says what to type."""

from collections.abc import Sequence

from dealer.reports import words
from protocol.text import count, printable


class Unanswered(Exception):
    """The class cannot be graded rightly until staff answer these questions."""

    def __init__(self, questions: Sequence[str]) -> None:
        self.questions = questions
        opening = (
            f"{count(len(questions), 'question')} to answer. Then run the command again, with all"
            " the answers. The download and the finished runs are saved. Until then the results"
            " and the import are not updated."
        )
        numbered = [f"{number}. {each}" for number, each in enumerate(questions, 1)]
        lines = [words.filled(printable(each)) for each in (opening, *numbered)]
        super().__init__("\n\n".join(lines))
