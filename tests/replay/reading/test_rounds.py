"""Rounds as people write them: each is read right, or asked about with its line."""

import random
from contextlib import nullcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay import ReplayError, review
from replay.night import ranks_as_dealt
from replay.reading import read
from tests.replay.nights import PLAYERS, asked, deal, messages, read_night, summary, whole_night


@pytest.mark.parametrize(
    "line",
    [
        "10 8 vs K Q",
        "10 8 VS. K Q",
        "10 8 v K Q",
        "T8vKQ",
        "T8 versus KQ",
        "10 8 | K Q",
        "T8|KQ",
        "10 8 | K Q | loss | bet 10",
        "10/8 vs K/Q",
        "10-8 vs K-Q",
        "10+8 against K+Q",
        "10♠ 8♥ vs K♦ Q♣",
        "10♠-8♥ vs K♦+Q♣-10",
        "10s 8h vs Kd Qc",
        "ten and eight vs King of Hearts, queen",
        "Me: 10 8  Dealer: K Q",
        "me 10 8, dealer K Q",
        "Dealer: K Q | You: 10 8",
        "Dealer K Q vs me 10 8",
        "Player's hand = 10, 8; Dealer's hand = K, Q",
        "P: 10 8 D: K Q",
        "I had 10 8, dealer had K Q, I lost",
        "10 8 vs dealer K Q",
        "Me: 10 8 vs K Q",
        "Dealer: K Q vs 10 8",
        "Me: 10 8\nDealer: K Q",
        "Hand 3\nDealer: K Q\nMe: 10 8",
        "1 10 8 vs K Q",
        "3. 10 8 vs K Q",
        "3) 10 8 vs K Q",
        "(3) 10 8 vs K Q",
        "3: 10 8 vs K Q",
        "R3 10 8 vs K Q",
        "21:05 10 8 vs K Q",
        "[9:10 pm] 10 8 vs K Q",
        "#3 10 8 vs K Q",
        "#3: 10 8 | K Q",
        "Hand 3: 10 8 vs K Q",
        "Round #3 - Me: 10 8  Dealer: K Q",
        "- 10 8 vs K Q",
        "10 8 (18) vs K Q (20)",
        "10 8 = 18 vs K Q = 20",
        "10 8 (Total: 18) vs K Q (total 20)",
        "10 8, hard 18 vs K Q",
        "Round 1\nBet: $10\nPlayer: 10 8 (Total: 18)\nDealer: K Q (Total: 20)\nResult: loss",
        "Player: 10 8\nDealer: K Q\nDealer wins\nBalance: 90",
        "Sat 2030-03-09, bought in for $200\n10 8 vs K Q\ncashed out 190",
        "Friday night, $10 table\n10 8 vs K Q",
        "10 8 vs K Q lost 10 euros",
        "10 8 stand vs K Q -> loss",
        "10 8 vs K Q L",
        "10\u00a08 vs K Q bet\u00a010",
        "Me,Dealer\n10 8,K hit Q",
        "10 8 vs K Q -10",
        "10 8 vs K Q \u221210",
        "10 8 vs K Q (-$10)",
        "10 8 vs K Q -1",
        "10 8 vs K Q lost $10",
        "10 8 vs K Q, dealer wins.",
        "10 8 vs K Q # 5 vs 6",
        "# 9 9 vs 10 7\n\n10 8 vs K Q\n--- shuffle ---\nTotal: -10",
        "Cards:\n10 8 vs K Q",
        "Friday at the club\n9 March 2030\n10 8 vs K Q",
        "My blackjack night\nMe: 10 8\nDealer: K Q",
        "# Friday night\n# Me vs Dealer\n10 8 vs K Q",
        "Me,Dealer\n10 8,K Q",
        "Me vs the house at a table of 6 / Friday\nDealer: Jack\nMe,Dealer\n10 8,K Q",
        'DEALER,PLAYER\n"K,Q","10,8"',
        "Hand,Dealer\n10 8,K Q",
        "Hand,Me,Dealer,Bet,Net\n1,10 8,K Q,$10.00,-$10.00\n2,,,$0.00,$0.00",
        "cards,dealer\n10 8,K Q",
        "Hand;My cards;Dealer's cards;Result\n2;10 8;K Q;Loss\n3;;;\n;;;\nTotal;;;-10",
        "Friday,,\n\n#\tYou\tHouse\tNet\n#1\t10 8\tK Q\t($10.00)\n\t\t\t-10",
        "| Me | Dealer |\n| --- | --- |\n| 10 8 | K Q |",
        "player_cards,dealer_up,dealer_hole,dealer_draws\n10 8,K,Q,",
        "PlayerHand,DealerUp,DealerHand\n10 8,K,Q K",
        "P1,P2,P3,D2,D1,D3\n10,8,,Q,K,",
        "Player,Cards,Player total,Dealer,Dealer cards,Winner\nAl,10 8,18,Bo,K Q,D",
        "Date,Me,Dealer,Doubled?,Split,Notes\n1/2/24,10 8,K Q,no,0,ouch\n,shuffle,,,,",
        "Round,Who,Card\n1,me,10\n1,me,8\n1,dealer,K\n1,dealer,Q",
        "Card;Player;Game\nK;Dealer;1\nQ;\n10;Alice\n8;",
        "Round,Side,Cards\n1,Player,10 8\n1,Dealer,K Q\nshuffle,,",
    ],
)
def test_these_are_the_same_round(line):
    assert summary(line) == ["10 8 v K Q 10 -1"]


@pytest.mark.parametrize(
    "line",
    [
        "6 5 9 vs 6 K 4 double bet 25",
        "6 5 double 9 vs 6 K 4 $25",
        "bet 25 6 5 9 double $50 vs 6 K 4",
        "6 5 9 double vs 6 K 4 total bet 50",
        "$25 6 5 9 x2 | 6 K 4",
        "Bet: 25, Me: 6 5 9 (dbl), Dealer: 6 K 4, push",
        "2. 6 5 9 vs 6 K 4 doubled down at $25.00",
        "6 5 9 DD vs 6 K 4 25€",
        "Hand 1\nBet: 25\nMe: 6 5 9 doubled\nDealer: 6 K 4",
        "Me,Dealer,Bet,Double\n6 5 9,6 K 4,$25,x",
        "Me;Dealer;Stake (€);Action\n6 5 9;6 K 4;25,00 €;D",
        "Me,Dealer,Wager,Notes\n6 5 9,6 K 4,25,Doubled",
        "Me,Dealer,Bet\n6 5 9 double,6 K 4,25",
        "Who,Cards,Bet,Move,Round\nme,6 5 9,25,double,1\ndealer,6 K 4,,",
    ],
)
def test_a_double_and_a_bet(line):
    (played,) = read_night(line)
    assert played.hands == ((("6", "5", "9"), True, False),)
    assert played.dealer == ("6", "K", "4")
    assert played.boxes[0].bet == 25


@pytest.mark.parametrize(
    "line, read_as, has_maximum",
    [
        ("A K BJ vs 9 7 +15", "A K v 9 7 10 +1.5", True),
        ("A K vs 9 7 blackjack!", "A K v 9 7 10 +1.5", True),
        ("10 8 vs A K, dealer BJ", "10 8 v A K 10 -1", True),
        ("Me,Up,Hole,Dealer\n10 8,K,6,K 6 9", "10 8 v K 6 9 10 +1", True),
        ("10 8 vs A BJ", "10 8 v A 10 10 -1", True),
        ("10 8 vs K 6 9 dealer busts", "10 8 v K 6 9 10 +1", True),
        ("10 6 hit K bust vs 9 5", "10 6 K v 9 5 10 -1", True),
        ("10 7 vs 10 6 -10", "10 7 v 10 6 ? 10 -1", False),
        ("10 9 vs K 8 bet 1,000 won 1,000", "10 9 v K 8 1000 +1", True),
        ("Me;Dealer;Bet\n10 8;K Q;1\u00a0000,50\u00a0€", "10 8 v K Q 1000.5 -1", True),
        ("Me,Dealer,Bet,Net\n10 8,K Q,2.50E+01,-2.5e1", "10 8 v K Q 25 -1", True),
        ("Me;Dealer;Bet\n10 8;K Q;1,250E+03", "10 8 v K Q 1250 -1", True),
        ("Me;Dealer;Bet;Net\n10 9;K 8;5E-01;5E-01", "10 9 v K 8 0.5 +1", True),
        ("Me;Dealer;Bet\n10 8;K Q;1.000,50", "10 8 v K Q 1000.5 -1", True),
        ("Me,Dealer,W/L,Net\n10 8,K Q,L,10", "10 8 v K Q 10 -1", True),
        ("Me,Dealer\n98,99\nNet result,-10", "9 8 v 9 9 10 -1", True),
        ("A K vs 9 7 BJ $15\ndealer shuffles", "A K v 9 7 10 +1.5", True),
        ("T8 vs 2T6 P", "10 8 v 2 10 6 10 +0", True),
        ("10 6 K (26 bust) vs 9 5", "10 6 K v 9 5 10 -1", True),
        ("Me,Dealer,Moves\n2 3 9 5,K 8,hit x2", "2 3 9 5 v K 8 10 +1", True),
        ("BJ vs 9 7", "A 10 v 9 7 10 +1.5", False),
        ("BJ vs BJ", "A 10 v A 10 10 +0", False),
        ("A K vs 9 BJ", "A K v 9 ? 10 +1.5", False),
        ("A K vs A ? push", "A K v A ? 10 +0", False),
        ("10 6 K vs 9", "10 6 K v 9 ? 10 -1", False),
        ("10 6 K vs 10 ?", "10 6 K v 10 ? 10 -1", False),
        ("10 6 ? bust vs 9 5", "10 6 ? v 9 5 10 -1", False),
        ("10 8 vs 6 K ? bust", "10 8 v 6 K ? 10 +1", False),
        ("10 8 vs K ? loss", "10 8 v K ? 10 -1", False),
        ("6 5 ? double vs 9 10 win", "6 5 ? v 9 10 10 +2", False),
        ("Who,Card,#\nme,10,1\nme,6\nme,K\ndealer,9\ndealer,?", "10 6 K v 9 ? 10 -1", False),
    ],
)
def test_results_and_unseen_cards(line, read_as, has_maximum):
    assert summary(line) == [read_as]
    with nullcontext() if has_maximum else pytest.raises(ReplayError, match="cannot be told from"):
        ranks_as_dealt(whole_night(line))


@pytest.mark.parametrize(
    "text, line, said",
    [
        ("10 8 vs K Q\n10 X vs K Q", 2, "'X'"),
        ("10 8 vs K Q\n10 8 K Q", 2, "vs between the sides"),
        ("10 8 | K Q\n10 8 K Q", 2, "vs between the sides"),
        ("10 8 vs K Q 9 9 vs 10 7", 1, "one round on each line"),
        ("Me: 10 8 Dealer: K Q Me: 9 9 Dealer: 10 7", 1, "not clearly"),
        ("10 8 vs K Q\nlost", 2, "vs between the sides"),
        ("Me: 10 8\nMe: 9 9\nDealer: K Q", 1, "one side of a round"),
        ("8 3 K and 9 10 vs 6 K 9", 1, "its card of the pair"),
        ("8 3 and 8 vs 6 K 9", 1, "two cards or more"),
        ("10 2 vs 10 hit 7", 1, "10 2 7 vs 10 9"),
        ("10 2 vs 10, me 7", 1, "not clearly"),
        ("10 9 vs A K insurance $5", 1, "half the bet"),
        ("10 9 vs K Q / 9 9", 1, "one hand or two"),
        ("20 vs 18", 1, "a sum does not show the moves"),
        ("10 3 vs 6 10 bust", 1, "write dealer busts"),
        ("5 4 2 D vs 10 9", 1, "a lone letter may be a card or a move: 'D'"),
        ("9 3 hit a 6 vs K 8", 1, "may be an ace or a word"),
        ("Me: 10 9, dealer shows a 10", 1, "may be an ace or a word"),
        ("10 6 R vs 10 9", 1, "a lone letter"),
        ("Me: 5 4 V Dealer: 10 9", 1, "a lone letter"),
        ("10 vs K Q", 1, "cards, not sums"),
        ("22 vs K Q", 1, "'22'"),
        ("10 8 vs K 6 22", 1, "'22'"),
        ("10 8 vs K Q\n1 5 4 vs K Q", 2, "'1'"),
        ("10 8 vs K Q\n#10 5 6 vs K Q", 2, "number a round or begin a remark"),
        ("#1 10 8 | K Q\n#2 10 X | K Q", 2, "'X'"),
        ("1 10 8 vs K Q\n9 9 3 vs K Q", 2, "a card or the round's number"),
        ("2 10 8 vs K Q\n3 9 9 vs K Q\n4 9 5 vs K Q", 1, "a card or the round's number"),
        ("10 8 vs K Q $10 $20", 1, "one bet"),
        ("10 8 vs K Q bet 0", 1, "more than 0"),
        ("10 8 vs K Q bet 1.000", 1, "like 25, 2.50 or 1,000"),
        ("bet 25,6 5 9 vs K Q", 1, "not clearly"),
        ("10 8 vs K Q bet " + "9" * 31, 1, "30 digits, which is the limit"),
        ("Me,Dealer,Net\n10 8,K Q,-" + "9" * 31, 2, "30 digits, which is the limit"),
        ("10 8 vs K Q" + " loss" * 200, 1, "limit of 1,000 characters"),
        ("Friday night, $25 table\n10 8 vs K Q", 1, "may change the bet"),
        ("Friday night\nDealer vs Me\nK Q vs 10 8", 2, "# before a remark"),
        ("Geber und Spieler\nK Q | 10 8\n10 9 | 10 8", 1, "# before a remark"),
        ("10 8 agianst K Q\n10 8 vs K Q", 1, "# before a remark"),
        ("blackjack\n10 8 vs K Q", 1, "# before a remark"),
        ("10 X vs K Q\nCards\n10 8 vs K Q", 1, "'X'"),
        ("D: 6 5 9 vs D: K Q", 1, "'D'"),
        ("lost the first one\n10 8 vs K Q", 1, "not clearly"),
        ("10 8 vs K Q\nbet 25", 2, "no round follows"),
        ("Dealer / Me\nK Q / 10 8", 1, "not clearly"),
        ("Spieler,Geber\n10 8,K Q", 1, "The headings are: Spieler; Geber"),
        ("6 5 9 vs K 9 +20", 1, "Write double"),
        ("6 5 9 vs K 8 +1 # doubled", 1, "mentions a double"),
        ("bet 5\n10 9 vs K 8 # raised my bet to 25", 2, "mentions a bet"),
        ("Me,Dealer,Insurance,Net\n10 9,A K,5,-10", 2, "leaves out the insurance"),
        ("10 8, K Q, 25", 1, "not clearly"),
        ("10 2 vs K 8 # then I hit a 9", 1, "mentions a hit"),
        ("Bank;Ich\nK Q;10 8", 1, "player=Ich,dealer=Bank"),
        ("9:10 4 4 vs K Q", 1, "'9:10'"),
        ("6 5 9 vs K 9 # doubled", 1, "mentions a double that the round lacks: 'doubled'"),
        ("Me,Dealer\n10 9,A K # insured", 2, "mentions insurance"),
        ("cards,dealer_up\n10 8,K", 2, "a card that is not written"),
        ("Hand,Me,Dealer", 1, "no round below"),
        ("Me,Dealer\n18,20", 1, "not their sum"),
        ("Me,Dealer\n10 8,K Q\n10 8,K,Q", 3, "more cells than there are headings"),
        ("Me,Dealer,\n10 8,K,Q", 2, "no heading"),
        ("Me,Dealer,Bet\n10 8,K Q,lots", 2, "'lots'"),
        ("Me,Dealer,Bet\n10 8,K Q,-5", 2, "0 or more"),
        ("Me,Dealer,Bet\n,,5\n10 8,K Q,5", 2, "may be a round"),
        ("Me,Dealer,Bet\n10 8,K Q,5\n,,5", 3, "may be a round"),
        ("Me,Dealer,Net\n10 8,K Q,-10\n,,25", 3, "may be a round"),
        ("Day,Me,Dealer\nFri,10 8,K Q\nFri;10 8;K Q", 3, "may be a round"),
        ("Hand,Me,Dealer,Net\n1,10 8,K Q,-10\n2,,,-10", 3, "may be a round"),
        ("Me,Dealer,Notes\n6 5 9,K 8,\n,,doubled the last one", 3, "may be a round"),
        ("Mostly I bet $25\nMe,Dealer\n10 8,K Q", 1, "may change the bet"),
        ("Me,Dealer,Moves\n8 3 9 dbl and 8 2 9,6 K 9,P D D", 2, "follow its own hand"),
        ("Me,Dealer,Result\n10 8,K Q,verloren", 2, "ignore=Result"),
        ("Me,Dealer,Insurance\n10 6,A 7,lost", 2, "yes or no"),
        ("Me,Up,Dealer\n10 8,9,K Q", 2, "face-up card"),
        ("P1,P2,P3,Dealer\n10,8,,K Q\n,5,9,K Q", 3, "a card is needed under 'P1'"),
        ("Player 1,Player 2,Dealer\n10 8,9 9,K Q", 1, "more than one column"),
        ("9 9 vs 10 7\nMe,Dealer\n10 8,K Q", 2, "not clearly"),
        ("Hand,Me,Dealer\n1,10 8,K Q\n#2,10 8,K Q", 3, "a space after its #"),
        ("Who,Card\nme,10\nme,8\ndealer,K\ndealer,Q", 2, "column headed Round"),
        ("Round,Who,Card\n1,me,K 9 and Q\n1,dealer,2 10 10", 2, "two cards or more"),
        ("Who,Card\nme,10\nBob,9\ndealer,K", 1, "--player"),
        ("Who,Card\nme,10\ndealer,K\nme,8\ndealer,Q", 2, "column headed Round"),
    ],
)
def test_what_is_unclear_is_asked_about_with_its_line(text, line, said):
    assert said in asked(text)[line]


def test_everything_is_asked_at_once():
    night = ["10 X vs K Q", "10 8 vs K Q", "10 8 vs K", "10 8 vs K Q win", "10 9 vs 9"]
    questions = asked("\n".join(night))
    assert list(questions) == [1, 3, 4, 5]
    assert questions[5] == questions[3]
    remarks = (f"# {line}" if at in questions else line for at, line in enumerate(night, start=1))
    assert summary("\n".join(remarks)) == ["10 8 v K Q 10 -1"]


def test_a_bet_on_its_own_line_holds_until_the_next():
    night = "10 8 vs K Q\nbet 25\n10 8 vs K Q\n10 8 vs K Q $5\n10 8 vs K Q\n$50\n10 8 vs K Q"
    assert [each.boxes[0].bet for each in read_night(night)] == [10, 25, 5, 25, 50]


def test_one_cause_gets_one_message_with_its_lines():
    narrated = "Player: 10 8 (Points: 18)\nDealer: K Q (Points: 20)\nResult: loss\n"
    (message,) = messages(narrated * 2)
    assert message.startswith("lines 1, 4: this is not clearly a card")
    (message,) = messages("20 vs 18\n17 vs 19\n12 vs 20\n10 8 vs K Q\n20 vs 18")
    assert message.startswith("lines 1-3, 5: a sum does not show the moves: '20'; '17'; '12'.")


@pytest.mark.parametrize("gap", [" / ", " - ", ", ", ";", "\t", "   "])
def test_two_hands_with_only_a_gap_between_them_are_neither_a_round_nor_a_list(gap):
    assert "vs between the sides" in asked(f"10 8{gap}K Q")[1]


def test_two_words_are_a_list_unless_several_lines_look_like_two_hands():
    assert list(asked("T8 KQ\nT8 KQ")) == [1, 2]
    for text in "T8 KQ", "ATKJ 2345\nATKJ 23", "ATKJ, 2345":
        assert read(text).is_a_list


@pytest.mark.parametrize(
    "text",
    [
        "10 K 8 Q",
        "10, K, 8, Q",
        "#1 10 8 vs K Q\n10 K\n8 Q",
        "10 K\nshuffle\n8 Q",
        "Card,Dealer\n10,Jack\nK,Jack\n8,Jack\nQ,Jack",
        "Card,Player,Dealer\n10,10,0\nK,10,10\n8,18,10\nQ,18,20",
        "Card,Side\n10,left\nK,left\n8,right\nQ,right",
        "Rank,Suit\n10,D\nK,S\n8,D\nQ,H",
    ],
)
def test_cards_in_dealing_order_stay_so(text):
    reading = read(text)
    assert reading.ranks == ["10", "K", "8", "Q"]


@pytest.mark.parametrize("numbers, are_cards", [("1 2", False), ("1 14", False), ("5 6", True)])
def test_a_bare_number_in_front_is_a_card_unless_the_lines_count_up(numbers, are_cards):
    night = read_night("\n".join(f"{n} 4 3 vs K Q" for n in numbers.split()))
    assert [len(played.hands[0].cards) for played in night] == [2 + are_cards] * 2


def who_rows(dealt, layout):
    mine = [("me", card) for card in dealt.player]
    theirs = [("dealer", card) for card in dealt.dealer]
    return {
        "hand by hand": mine + theirs,
        "dealer first": theirs + mine,
        "as dealt": [mine[0], theirs[0], mine[1], theirs[1], *mine[2:], *theirs[2:]],
        "as seen": [mine[0], theirs[0], *mine[1:], *theirs[1:]],
    }[layout]


@pytest.mark.parametrize("player", PLAYERS)
def test_every_form_rebuilds_the_order_dealt(player):
    night = deal(random.Random(player), 100, player)
    hands = [(" ".join(each.player), " ".join(each.dealer)) for each in night]
    forms = [
        "\n".join(map(str, night)),
        "\n".join(f"{n} {mine} v {theirs}" for n, (mine, theirs) in enumerate(hands, start=1)),
        "\n".join(f"Me: {mine}\nDealer: {theirs}" for mine, theirs in hands),
        "Dealer;Me\n" + "\n".join(f"{theirs};{mine}" for mine, theirs in hands),
    ]
    for layout in "hand by hand", "dealer first", "as dealt", "as seen":
        rows = [(n, *row) for n, each in enumerate(night) for row in who_rows(each, layout)]
        forms.append("Round,Who,Card\n" + "\n".join("{},{},{}".format(*row) for row in rows))
    for text in forms:
        found = whole_night(text)
        dealt = "".join(ranks_as_dealt(found)).replace("10", "T")
        assert dealt == "".join(each.cards for each in night)
        assert len(found.rounds) == 100


def test_a_who_sheet_can_be_read_as_a_plain_list():
    assert read("Who,Card\nme,10\ndealer,K\nme,8", columns="who=").ranks == ["10", "K", "8"]


@pytest.mark.parametrize(
    "form", ["{}. 10 8 vs K Q", "Hand {}: 10 8 | K Q # oh", "Me: 10 8 # {}\nDealer: K Q"]
)
def test_the_limit_on_titles_is_none_on_rounds(form):
    assert len(read_night("\n".join(map(form.format, range(1, 1002))))) == 1001


def test_the_limit():
    assert len(read("A K vs 9 7\n" * 25_000).rounds) == 25_000
    with pytest.raises(ReplayError, match="25,000 rounds"):
        read("A K vs 9 7\n" * 25_001)


WORDS = "10 8 A K 6 ? BJ vs / | me dealer Me: Dealer: double bust win +10 $5 bet #1 2. split (18)"
WORDS += " box 1: and boxes total bal 6:5 decks 21:05 0 insurance"
HEADINGS = ["", "Me,Dealer,Bet,Result\n", "Who,Card,Move\n", "cards,up,hole,Split\n"]
HEADINGS += ["Round,Name,Box,Me,Dealer\n", "Box 1,Box 2,Dealer,Net\n"]


@given(
    st.sampled_from(HEADINGS),
    st.lists(st.sampled_from([*WORDS.split(), *',,,\n\n"\x1b²', "10 8", "K Q"]) | st.text()),
    st.booleans(),
)
def test_any_text_gives_a_verdict_or_printable_lines(heading, words, rounds):
    text = heading + " ".join(words)
    try:
        found = read(text, rounds=rounds)
        said = found.ranks or [each.reason for each in review(text, 10, table="puzzle").unpriced]
    except ReplayError as error:
        said = str(error).split("\n")
    assert all(line.isprintable() for line in said)
