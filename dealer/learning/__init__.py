"""Gymnasium environments: `gymnasium.make("dealer.learning:Slackjack-v0")` imports this."""

from collections.abc import Mapping

from gymnasium import register

for _name, _sees_deck in ("Slackjack-v0", False), ("SlackjackDeck-v0", True):
    register(
        _name,
        entry_point="dealer.learning.single:TableEnv",
        vector_entry_point="dealer.learning.vector:TablesEnv",
        kwargs={"sees_deck": _sees_deck},
    )


def curve_page(curve: Mapping[int, float]) -> str:
    """Draw a learner's average, by the number of hands that it had trained on, as an HTML page."""
    from dealer.reports import as_html, plots

    if not curve:
        raise ValueError("the curve has no points")
    return as_html.render("curve.html", chart=plots.learning_curve(curve))
