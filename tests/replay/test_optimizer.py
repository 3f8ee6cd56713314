import decimal
import random
from decimal import Decimal

import pytest

import replay
from replay.optimizer import _richest_line
from replay.plan import make_plan
from tests.replay.referee import by_the_chart, check_plan, exhaustive

# Worked cases from an exhaustive search: cards, bet, money, the most money, and what they show.
CASES = [
    ("ATKT", 10, 100, 115, "player's Blackjack pays 3 to 2"),
    ("AAKT", 10, 100, 100, "two Blackjacks push"),
    ("5A6KT", 10, 100, 90, "dealer's Blackjack: no draw, and the last card is an unfinished round"),
    ("ATK", 10, 100, 100, "cards run out in the deal: push, even holding Blackjack"),
    ("", 10, 100, 100, "no cards"),
    ("ATKT", 10, 9, 9, "cannot afford the first bet"),
    ("5T6TT", 10, 100, 120, "double on 11"),
    ("5T6TT", 10, 19, 29, "cannot afford to double"),
    ("5T6TT", 10, 20, 40, "can just afford to double"),
    ("4T59A", 10, 100, 110, "no double on 9"),
    ("AT9TA", 10, 100, 120, "double on ace and nine"),
    ("9TATA", 10, 100, 120, "double on nine and ace"),
    ("AT8T2", 10, 100, 110, "no double on ace and eight"),
    ("TT6T", 10, 100, 100, "hitting an empty deck turns a loss into a push"),
    ("TT6TT", 10, 100, 90, "a bust on the last card is a loss"),
    ("TTT6", 10, 100, 100, "dealer needs a card and has none: push"),
    ("TA86", 10, 100, 110, "dealer stands on soft 17"),
    ("7T7T7", 10, 100, 110, "a drawn 21 pays even money"),
    ("ATKT", 5, 100, 107.5, "an odd bet pays an exact half"),
    ("5T78AAT4TATKTATKTATK", 10, 20, 5, "keeping only the richest purse at each card gives 0"),
    (
        "8587TTATKTAKTATKTTAKTTATKTATK",
        10,
        25,
        5,
        "keeping the richest purse for each remainder of the bet gives 0",
    ),
    ("7823A6J7T2K44868T5952538954QJQ936TJ7Q3TKK72KA496AJQA", 10, 100, 190, "1 shuffled deck(s)"),
    (
        "6735QT8AAKKQQ47933T582Q77T9826T52J798JAAQT38JA6A345A2854882J9246AT5KQ4QKJ527T5"
        "334JJ26Q6KT9993JK677K6K944",
        20,
        30,
        330,
        "2 shuffled deck(s)",
    ),
    (
        "K28789JQ6T44KQ3Q4Q853QQ27TK4A8QQ9KJQ53T4K84752843K26796T4AQ9JJ69J25JJAK7JT7326"
        "7TJA659A58AA5QJ8TJ5TT75924Q2TJ7TT286JQA6785T8786A57853AQK3826939Q98Q7KQT89TK8K"
        "AT374A5542J229723T4495A94899KK42473K3796555J73T92Q3K63Q34AA8866TT6328A7QKQ66AJ"
        "2AK47J23394K7J2355KAJ5369KA87Q4Q44J69Q246TKA9JATJ832K9355A5T6AJ96KJK647278T236",
        2,
        50,
        137,
        "6 shuffled deck(s)",
    ),
]
RANKS = "A23456789TJQK"


@pytest.mark.parametrize("cards, bet, money, most, shows", CASES, ids=[case[4] for case in CASES])
def test_worked_cases(cards, bet, money, most, shows):
    answer = replay.max_money(cards, bet, money)
    assert answer == most
    assert type(answer) is (int if most == int(most) else Decimal)
    check_plan(replay.best_plan(cards, bet, money), cards, bet, money)


def ordinary(dice):
    pool = dice.choice([RANKS, "A234", "A569T"])
    return "".join(dice.choices(pool, k=dice.randint(0, 40)))


def ruinous(dice):
    """Variations on the openings where poorer is better, then only dealer's Blackjacks."""
    opening = list(dice.choice(["5T78AAT4", "8587TTATKTAKTATKT"]))
    for _ in range(dice.randint(1, 4)):
        at = dice.randrange(len(opening))
        opening[at] = "".join(dice.choices(RANKS, k=dice.choice([0, 1, 1, 1, 2])))
    return "".join(opening) + "TATK" * 10


@pytest.mark.parametrize("deal, cases", [(ordinary, 400), (ruinous, 1000)])
def test_against_an_exhaustive_search(deal, cases):
    dice = random.Random(2004)
    poorer_was_better = 0
    for _ in range(cases):
        cards = deal(dice)
        bet = dice.choice([2, 5, 10])
        money = dice.randint(bet - 1, 4 * bet)
        plan = replay.best_plan(cards, bet, money)
        assert plan.money == exhaustive(cards, bet, money), (cards, bet, money)
        check_plan(plan, cards, bet, money)
        if deal is ruinous and money >= bet:
            greedy = make_plan(_richest_line, list(cards.replace("T", "K")), bet, money)
            poorer_was_better += greedy.money < plan.money
    assert deal is ordinary or poorer_was_better >= 25


def test_basic_strategy_follows_its_chart():
    dice = random.Random(21)
    for _ in range(1500):
        cards = ordinary(dice)
        money = dice.randint(10, 60)
        plan = replay.basic_plan(cards, 10, money)
        assert plan.money == by_the_chart(cards, 10, money), (cards, money)
        check_plan(plan, cards, 10, money)


def test_a_long_ruin_needs_no_recursion_and_finds_the_half_bet():
    plan = replay.best_plan("TATK" * 3000 + "5T78AAT4TATKTATKTATK", 10, 30_020)
    assert plan.money == 5
    assert len(plan.rounds) > 3000


def test_money_is_exact_whatever_the_callers_decimal_context():
    with decimal.localcontext() as context:
        context.prec = 3
        assert str(replay.max_money("ATKT", 1, 10**25)) == f"{10**25 + 1}.5"
        assert replay.max_money("ATKT" * 3, Decimal("0.10"), Decimal("0.10")) == Decimal("0.55")


@pytest.mark.parametrize(
    "cards, bet, money",
    [
        ("A", 0, 5),
        ("A", -1, 5),
        ("A", 1, -5),
        ("A", 2.5, 5),
        ("A", Decimal("nan"), 5),
        (["A"], 1, 5),
    ],
)
def test_bad_arguments(cards, bet, money):
    with pytest.raises(replay.ReplayError):
        replay.max_money(cards, bet, money)
