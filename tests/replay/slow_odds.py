"""What each move is worth, worked out the obvious way, to check the fast way against.

It deals the hole card first and then every card in turn, so it is only for a tiny shoe. Cards are
their values, with an ace as 1, and a shoe is a sorted tuple of them.
"""

from collections import Counter
from functools import cache


def points(hand):
    return sum(hand) + 10 if 1 in hand and sum(hand) <= 11 else sum(hand)


def without(shoe, cards):
    return tuple((Counter(shoe) - Counter(cards)).elements())


@cache
def draws(shoe):
    """Each value that can come next, its chance, and the shoe that it leaves."""
    assert shoe, "the shoe ran out"
    return [(card, n / len(shoe), without(shoe, [card])) for card, n in Counter(shoe).items()]


class SlowOdds:
    def __init__(self, table, shoe, upcard):
        self.table = table
        self.shoe = without(sorted(shoe), [upcard])
        self.upcard = upcard
        for name in "worth", "_dealer", "_play_split":
            setattr(self, name, cache(getattr(self, name)))

    def worth(self, hand, move):
        if move == "surrender":
            return -0.5
        worth = 0
        for hole, chance, shoe in self._holes(hand):
            if move == "stand":
                worth += chance * self._paid([(points(hand), 1)], hole, shoe)
            elif move == "split":
                worth += chance * self._play_split((), hand[:1], 1, hole, shoe)
            else:
                for card, p, _ in draws(shoe):
                    worth += chance * p * self._after_a_card(tuple(sorted((*hand, card))), move)
        return worth

    def _holes(self, hand):
        """The dealer's second cards that let the player move, with their chances given that."""
        holes = draws(without(self.shoe, hand))
        if self.table.hole_card:
            holes = [each for each in holes if points((self.upcard, each[0])) != 21]
        safe = sum(chance for _, chance, _ in holes)
        return [(hole, chance / safe, shoe) for hole, chance, shoe in holes]

    def _after_a_card(self, hand, move):
        stake = 2 if move == "double" else 1
        if points(hand) > 21:
            return -stake
        moves = ["stand"] if move == "double" else self.table.moves(hand, self.upcard)
        return stake * max(self.worth(hand, each) for each in moves)

    def _play_split(self, done, hand, waiting, hole, shoe):
        """`done` has the sum and the stake of each finished hand, and `waiting` more follow."""

        def go_on(done, hand, waiting, shoe):
            return self._play_split(done, hand, waiting, hole, shoe)

        def finish(cards, stake, shoe):
            ended = tuple(sorted((*done, (min(points(cards), 22), stake))))
            if waiting:
                return go_on(ended, hand[:1], waiting - 1, shoe)
            return self._paid(ended, hole, shoe)

        move = self._split_hands_move(hand, hands=len(done) + 1 + waiting)
        if move == "stand":
            return finish(hand, 1, shoe)
        if move == "split":
            return go_on(done, hand[:1], waiting + 1, shoe)
        if move == "double":
            return sum(p * finish((*hand, card), 2, rest) for card, p, rest in draws(shoe))
        return sum(p * go_on(done, (*hand, card), waiting, rest) for card, p, rest in draws(shoe))

    def _split_hands_move(self, hand, hands):
        if len(hand) == 1:
            return "hit"
        moves = self.table.moves(hand, self.upcard, hands)
        if "split" in moves or len(moves) == 1:
            return moves[-1]
        return max(moves, key=lambda move: self.worth(tuple(sorted(hand)), move))

    def _paid(self, hands, hole, shoe):
        if all(total > 21 for total, _ in hands) or points((self.upcard, hole)) == 21:
            return -sum(stake for _, stake in hands)
        gain = 0
        for dealer, chance in self._dealer((self.upcard, hole), shoe).items():
            for total, stake in hands:
                lead = -1 if total > 21 else 1 if dealer > 21 else total - dealer
                gain += chance * stake * ((lead > 0) - (lead < 0))
        return gain

    def _dealer(self, hand, shoe):
        is_soft_17 = points(hand) == 17 != sum(hand)
        if points(hand) >= 17 and not (is_soft_17 and self.table.hits_soft_17):
            return {points(hand): 1}
        ends = Counter()
        for card, chance, rest in draws(shoe):
            for end, p in self._dealer(tuple(sorted((*hand, card))), rest).items():
                ends[end] += chance * p
        return ends
