"""Several hands that begin alike, which may be a split or may be boxes."""

from collections.abc import Sequence
from itertools import pairwise

from replay.errors import Questions, Unclear
from replay.reading.grammar import begin_alike, begins_with_a_ten
from replay.rounds import WrittenRound

_SPLIT_OF_TENS = Unclear(
    "two hands that begin with tens may be a split or two boxes",
    "For a split, add the word split. For boxes, put / between them, or in a sheet add a Box"
    " column.",
)
_SLASHED_PAIR = Unclear(
    "the hands beside the / begin with a pair, so they may be a split or two boxes",
    "For a split, write and in place of the /. For boxes, add the word boxes.",
)


def check_boxes_and_splits(rounds: Sequence[WrittenRound], questions: Questions) -> None:
    """Ask where the unusual reading is the written one.

    Few split tens, and many hold them in two boxes. Any other pair is more likely split, unless the
    night shows elsewhere that the player had so many boxes.
    """
    with_several_hands = [written for written in rounds if len(written.hands) > 1]
    clear = {len(each.boxes) for each in with_several_hands if not _may_be_a_split(each)}
    for written in with_several_hands:
        splits = [box for box in written.boxes if len(box) > 1 and begin_alike(box)]
        if any(begins_with_a_ten(box[0]) for box in splits) and not written.says("split"):
            questions.ask(written.line, _SPLIT_OF_TENS)
        elif _may_be_a_split(written) and len(written.boxes) not in clear:
            questions.ask(written.line, _SLASHED_PAIR)


def _may_be_a_split(written: WrittenRound) -> bool:
    """Tell whether two boxes with only a `/` between them begin with a pair other than tens."""
    neighbours = ((left[-1], right[0]) for left, right in pairwise(written.boxes))
    has_a_pair = any(begin_alike(pair) and not begins_with_a_ten(pair[0]) for pair in neighbours)
    return has_a_pair and not written.says("box")
