"""The answers to the lab: for each step, the bodies of the starter's functions that it changes.

Each line of code stands on a line of its own, as a class looks for these lines in hand-ins.
"""

FEATURES = """
    return [1, *(counts[value] / 4 for value in range(1, 10)), counts[10] / 16]
    """

LEARN = {
    "features": FEATURES,
    "td_update": """
        change = sum(w * (new - old) for w, old, new in zip(weights, before, after))
        step = step_size * (reward + change)
        return [weight + step * feature for weight, feature in zip(weights, before)]
        """,
}
"""The functions of learn.py."""

PYTHON = {
    "1": {
        "hand_sum": """
            hard = sum(cards)
            return hard + 10 if 1 in cards and hard + 10 <= TARGET else hard
            """,
        "should_hit": """
            return hand_sum(hand) <= TARGET - 10
            """,
    },
    "2": {
        "is_soft": """
            return hand_sum(cards) != sum(cards)
            """,
        "should_hit": """
            # A soft hand cannot bust on the next card, so it can hit for longer.
            return hand_sum(hand) <= TARGET - (3 if is_soft(hand) else 10)
            """,
    },
    "3a": {
        "track_values": """
            left[value] -= 1
            """,
        "should_hit": """
            if is_soft(hand):
                return hand_sum(hand) <= TARGET - 3
            return all(hand_sum(hand) + value <= TARGET for value in range(1, 11) if left[value])
            """,
    },
    "3b": {
        "reward": """
            return BUST if total > TARGET else EXACTLY if total == TARGET else total
            """,
        "mean_after_hit": """
            paid = sum(counts[value] * reward(hand_sum([*cards, value])) for value in range(1, 11))
            return paid / sum(counts)
            """,
        "should_hit": """
            return mean_after_hit(hand, left) > reward(hand_sum(hand))
            """,
    },
    "4": {
        "search_after_hit": """
            known: dict[tuple[int, ...], float] = {}  # By the cards left, in any order.

            def hit(cards: list[int]) -> float:
                paid = 0.0
                for value in range(1, 11):
                    if count := counts[value]:
                        counts[value] -= 1
                        paid += count * best([*cards, value])
                        counts[value] += 1
                return paid / sum(counts)

            def best(cards: list[int]) -> float:
                total = hand_sum(cards)
                if total >= TARGET:
                    return reward(total)
                if (key := tuple(counts)) not in known:
                    known[key] = max(reward(total), hit(cards))
                return known[key]

            return hit(cards)
            """,
        "should_hit": """
            standing = reward(hand_sum(hand))
            # A search never gives less than the mean, so the mean settles most hands at once.
            return mean_after_hit(hand, left) > standing or search_after_hit(hand, left) > standing
            """,
    },
    "5": {
        "deck_value": """
            is_shuffled = sum(value * count for value, count in enumerate(counts)) <= SHUFFLE_AT
            return 0 if is_shuffled else hit_value((), tuple(counts))
            """,
        "should_hit": """
            if sum(left) <= LAST_CARDS:
                cards = tuple(sorted(hand))
                deck = tuple(left)
                return hit_value(cards, deck) > stand_value(cards, deck) + 1e-9
            standing = reward(hand_sum(hand))
            return mean_after_hit(hand, left) > standing or search_after_hit(hand, left) > standing
            """,
    },
    "5c": {
        "features": FEATURES,
        "learned_search": """
            known: dict[Numbers, float] = {}  # By the cards left, in any order.

            def hit(cards: list[int]) -> float:
                worth = 0.0
                for value in range(1, 11):
                    if count := counts[value]:
                        counts[value] -= 1
                        worth += count * best([*cards, value])
                        counts[value] += 1
                return worth / sum(counts)

            def best(cards: list[int]) -> float:
                if (deck := tuple(counts)) not in known:
                    total = hand_sum(cards)
                    standing = reward(total) + learned_value(counts)
                    known[deck] = max(standing, hit(cards)) if total < TARGET else standing
                return known[deck]

            return hit(cards)
            """,
        "should_hit": """
            if sum(left) <= LAST_CARDS:
                cards = tuple(sorted(hand))
                deck = tuple(left)
                return hit_value(cards, deck) > stand_value(cards, deck) + 1e-9
            # The low hands have the largest trees, and steps 1 and 2 say to hit them.
            if hand_sum(hand) <= TARGET - (5 if is_soft(hand) else 10):
                return True
            return learned_search(hand, left) > reward(hand_sum(hand)) + learned_value(left)
            """,
    },
}

PYTHON_PLANNING = '''
LAST_CARDS = 9  # With this many cards left or fewer, we plan as far as the shuffle.

Numbers = tuple[int, ...]  # A hand's cards in order of value, or a deck in the form of `left`.


def stand_value(cards: Numbers, deck: Numbers) -> float:
    """Step 5. What ending this hand is worth, with all later hands until the shuffle."""
    return reward(hand_sum(list(cards))) - AVERAGE + deck_value(list(deck))


@cache
def hit_value(cards: Numbers, deck: Numbers) -> float:
    """Step 5. What one more card is worth, with all later hands until the shuffle."""
    worth = 0.0
    for value, count in enumerate(deck):
        if count:
            longer = tuple(sorted((*cards, value)))
            rest = (*deck[:value], count - 1, *deck[value + 1 :])
            best = stand_value(longer, rest)
            if hand_sum(list(longer)) <= TARGET:
                best = max(best, hit_value(longer, rest))
            worth += count * best
    return worth / sum(deck)


'''
"""What the Python solution of step 5 has besides the starter's functions."""

JAVA = {
    "1": {
        "handSum": """
            int hard = 0;
            for (int value : cards) {
                hard += value;
            }
            return cards.contains(1) && hard + 10 <= TARGET ? hard + 10 : hard;
            """,
        "shouldHit": """
            return handSum(hand) <= TARGET - 10;
            """,
    },
    "2": {
        "isSoft": """
            return handSum(cards) != cards.stream().mapToInt(value -> value).sum();
            """,
        "shouldHit": """
            // A soft hand cannot bust on the next card, so it can hit for longer.
            return handSum(hand) <= TARGET - (isSoft(hand) ? 3 : 10);
            """,
    },
    "3a": {
        "trackValues": """
            left[value]--;
            """,
        "shouldHit": """
            if (isSoft(hand)) {
                return handSum(hand) <= TARGET - 3;
            }
            for (int value = 1; value <= 10; value++) {
                if (left[value] > 0 && handSum(hand) + value > TARGET) {
                    return false;
                }
            }
            return true;
            """,
    },
    "3b": {
        "reward": """
            return total > TARGET ? BUST : total == TARGET ? EXACTLY : total;
            """,
        "meanAfterHit": """
            double paid = 0;
            for (int value = 1; value <= 10; value++) {
                List<Integer> longer = new ArrayList<>(cards);
                longer.add(value);
                paid += counts[value] * reward(handSum(longer));
            }
            return paid / Arrays.stream(counts).sum();
            """,
        "shouldHit": """
            return meanAfterHit(hand, left) > reward(handSum(hand));
            """,
    },
    "4": {
        "searchAfterHit": """
            double paid = 0;
            for (int value = 1; value <= 10; value++) {
                int count = counts[value];
                if (count > 0) {
                    List<Integer> longer = new ArrayList<>(cards);
                    longer.add(value);
                    double best = reward(handSum(longer));
                    if (handSum(longer) < TARGET) {
                        counts[value]--;
                        best = Math.max(best, searchAfterHit(longer, counts));
                        counts[value]++;
                    }
                    paid += count * best;
                }
            }
            return paid / Arrays.stream(counts).sum();
            """,
        "shouldHit": """
            int standing = reward(handSum(hand));
            // A search never gives less than the mean, so the mean settles most hands at once.
            return meanAfterHit(hand, left) > standing || searchAfterHit(hand, left) > standing;
            """,
    },
    "5": {
        "deckValue": """
            int sum = 0;
            for (int value = 1; value <= 10; value++) {
                sum += value * counts[value];
            }
            return sum <= SHUFFLE_AT ? 0 : hitValue(new ArrayList<>(), counts);
            """,
        "shouldHit": """
            if (Arrays.stream(left).sum() <= LAST_CARDS) {
                return hitValue(hand, left) > standValue(hand, left) + 1e-9;
            }
            int standing = reward(handSum(hand));
            return meanAfterHit(hand, left) > standing || searchAfterHit(hand, left) > standing;
            """,
    },
    "5c": {
        "features": """
            double[] described = new double[11];
            Arrays.setAll(described, at -> at == 0 ? 1 : counts[at] / (at == 10 ? 16.0 : 4.0));
            return described;
            """,
        "learnedSearch": """
            double worth = 0;
            for (int value = 1; value <= 10; value++) {
                int count = counts[value];
                if (count > 0) {
                    List<Integer> longer = new ArrayList<>(cards);
                    longer.add(value);
                    counts[value]--;
                    double best = reward(handSum(longer)) + learnedValue(counts);
                    if (handSum(longer) < TARGET) {
                        best = Math.max(best, learnedSearch(longer, counts));
                    }
                    counts[value]++;
                    worth += count * best;
                }
            }
            return worth / Arrays.stream(counts).sum();
            """,
        "shouldHit": """
            if (Arrays.stream(left).sum() <= LAST_CARDS) {
                return hitValue(hand, left) > standValue(hand, left) + 1e-9;
            }
            // The low hands have the largest trees, and steps 1 and 2 say to hit them.
            if (handSum(hand) <= TARGET - (isSoft(hand) ? 5 : 10)) {
                return true;
            }
            return learnedSearch(hand, left) > reward(handSum(hand)) + learnedValue(left);
            """,
    },
}

JAVA_PLANNING = """
    /** With this many cards left or fewer, we plan as far as the shuffle. */
    static final int LAST_CARDS = 9;

    static final Map<Long, Double> KNOWN = new HashMap<>();

    /** Step 5. What ending this hand is worth, with all later hands until the shuffle. */
    static double standValue(List<Integer> cards, int[] counts) {
        return reward(handSum(cards)) - AVERAGE + deckValue(counts);
    }

    /** Step 5. What one more card is worth, with all later hands until the shuffle. */
    static double hitValue(List<Integer> cards, int[] counts) {
        long key = 2 * handSum(cards) + (isSoft(cards) ? 1 : 0);
        for (int value = 1; value <= 10; value++) {
            key = 17 * key + counts[value];
        }
        if (!KNOWN.containsKey(key)) {
            double worth = 0;
            for (int value = 1; value <= 10; value++) {
                int count = counts[value];
                if (count > 0) {
                    List<Integer> longer = new ArrayList<>(cards);
                    longer.add(value);
                    counts[value]--;
                    double best = standValue(longer, counts);
                    if (handSum(longer) <= TARGET) {
                        best = Math.max(best, hitValue(longer, counts));
                    }
                    counts[value]++;
                    worth += count * best;
                }
            }
            KNOWN.put(key, worth / Arrays.stream(counts).sum());
        }
        return KNOWN.get(key);
    }

"""
"""What the Java solution of step 5 has besides the starter's methods."""
