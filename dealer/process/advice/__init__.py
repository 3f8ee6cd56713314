"""What to tell the author of a player that failed.

A `Failure` holds what was seen. Each module beside this one has the rules for one way to fail, and
the first rule whose sign shows gives the advice. Where no sign shows, there is none. Advice never
decides whose fault a failure is.

A player writes all that the rules search, so each pattern must take time in proportion to the text.
"""

from dealer.process.advice import on_builds, on_exits, on_replies
from dealer.process.advice.failure import Advice, Failure, Kind, SourceFacts

__all__ = ["Failure", "Kind", "SourceFacts", "advise"]

_RULES = {
    "build": on_builds.RULES,
    "exit": on_exits.RULES,
    "memory": on_exits.RULES_FOR_MEMORY,
    "bad_reply": on_replies.RULES_FOR_BAD_REPLIES,
    "no_reply": on_replies.RULES_FOR_SILENCE,
    "input_unread": on_replies.RULES_FOR_SILENCE,
    "input_full": on_replies.RULES_FOR_SILENCE,
}


def advise(failure: Failure, cause: str) -> tuple[str, str]:
    """Return `cause` with what the failure's signs add to it, and a hint if there is one."""
    fitting = filter(None, (rule(failure) for rule in _RULES[failure.kind]))
    advice = next(fitting, Advice(""))
    if advice.true_cause:
        cause += f": {advice.true_cause}"
    return cause, advice.hint
