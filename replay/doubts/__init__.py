"""Questions about a night that can be read, but whose text hints at another reading.

A doubt never changes a round. It can only stop the verdict, and say what to write or type.
"""

from replay.doubts.boxes import check_boxes_and_splits
from replay.doubts.money import check_columns_of_money, check_totals, total_stake_doubts
from replay.doubts.remarks import check_notes, check_remarks_on_bets, check_remarks_on_rules

__all__ = [
    "check_boxes_and_splits",
    "check_columns_of_money",
    "check_notes",
    "check_remarks_on_bets",
    "check_remarks_on_rules",
    "check_totals",
    "total_stake_doubts",
]
