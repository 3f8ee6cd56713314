"""A wrong move in words, with the working that asks for the other move."""

from dealer.check.findings import Check, Evidence
from dealer.lab.steps import hard_limit, soft_limit
from dealer.reports import words
from dealer.reports.words import Finding
from dealer.reports.wrong_parts import function, mean_worked_out
from dealer.score.result import Result
from protocol.rules import HIT, Rules
from protocol.text import count, span

_LATE_IN_THE_DECK = 20


def wrong_move(case: Evidence, check: Check, result: Result) -> Finding:
    moved = f"With {words.held(case)} the move was {case.move}, and it should be {case.expected}."
    if case.own_worths:
        return _against_its_own_search(case, case.own_worths, result)
    if case.step == "5a":
        return _with_few_cards(case, moved, result)
    moves = count(case.times, "move")
    fewest, most = case.cards_left
    fails = f"Step {case.step} fails in {moves}."
    if case.step in check.reached:
        fails = (
            f"With {span(fewest, most)} cards left it does worse than step 4. Neither that step nor"
            f" perfect play would make {moves} there."
        )
    is_late = most <= _LATE_IN_THE_DECK
    is_a_plan = is_late and check.working.get("deck") == "right"
    finding: Finding = [f"{fails} The simplest is in game {case.game}.", moved]
    finding += _with_the_deck(case) if is_a_plan else _within_the_hand(case, result.rules)
    if case.in_common:
        finding.append(f"Each of the wrong moves is {case.in_common}.")
    if case.times > 1 and is_late:
        finding.append(f"Each of the wrong moves came with {span(fewest, most)} cards left.")
    return finding


def _with_few_cards(case: Evidence, moved: str, result: Result) -> Finding:
    _, most = case.cards_left
    return [
        f"{function('deck_value', result)} is right, but with {most} cards left or fewer, perfect"
        f" play would not make {count(case.times, 'move')} of this run. The costliest is in game"
        f" {case.game}.",
        moved,
        *_with_the_deck(case),
        f"Its moves with so few cards are what comes out if {case.pattern}."
        if case.pattern
        else "",
        f"Open {function('should_hit', result)}. With the last cards, it must compare these two"
        " worths.",
    ]


def _against_its_own_search(case: Evidence, own: tuple[float, float], result: Result) -> Finding:
    hit, deck = own
    stand = case.reward_for_standing + deck
    return [
        f"Its learned search is right, but its moves do not follow it. Of those that it was asked"
        f" about, that search would have avoided {count(case.times, 'mistake')}. The costliest is"
        f" in game {case.game}.",
        f"With {words.held(case)} and {sum(case.left)} cards left, the move was {case.move}.",
        f"Its own {function('learned_search', result)} gives {hit:.2f} for a hit. Standing is the"
        f" reward of {case.reward_for_standing} plus its own learned value of {deck:.2f}, which"
        f" makes {stand:.2f}. So it should {case.expected}.",
        f"Those moves are what comes out if {case.pattern}." if case.pattern else "",
        f"Open {function('should_hit', result)}.",
    ]


def _within_the_hand(case: Evidence, rules: Rules) -> Finding:
    finding: Finding = [_reason(case, rules), *mean_worked_out(case, rules)]
    if case.hit_worth is not None:
        finding.append(f"With the best play after that card, a hit pays {case.hit_worth:.2f}.")
    than = "more" if case.expected == HIT else "less"
    return [*finding, f"That is {than} than the {case.reward_for_standing} for standing."]


def _with_the_deck(case: Evidence) -> Finding:
    return [f"The cards left were {words.each_card(case.left)}.", words.worths(*case.worths)]


def _reason(case: Evidence, rules: Rules) -> str:
    """Say why the earliest step that covers a move asks for the other one, if a rule does."""
    room = rules.target - case.total
    can_bust = not case.soft and any(case.left[room + 1 :])
    if case.expected != HIT and not room:
        return f"No sum pays more than {rules.target}."
    if case.expected != HIT:
        return "A card that is left could bust it." if can_bust else ""
    if case.total <= hard_limit(rules):
        return f"No card can bust a sum of {hard_limit(rules)} or less."
    if case.soft and case.total <= soft_limit(rules):
        return "One more card cannot bust a soft hand, as the ace can go back to 1."
    if case.soft:
        return "From step 3b on, the mean decides for soft hands too, in place of step 2's rule."
    return "" if can_bust else f"No card left is above {room}, so none can bust it."
