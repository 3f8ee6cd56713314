"""A class's standings as plain text, and each student's feedback."""

from dataclasses import replace

from dealer.grading.ranking import ClassResult, Standing
from dealer.reports import as_text, words
from protocol.text import harmless, shorten


def label(standing: Standing, results: ClassResult) -> str:
    """The name, with what tells it from a namesake's if there is one."""
    shared = sum(other.name == standing.name for other in results.standings) > 1
    return harmless(f"{standing.name} ({standing.id or standing.key})" if shared else standing.name)


def flags(standing: Standing) -> list[str]:
    result = standing.result
    suspicious = bool(result.review and result.review.suspicious)
    return ["late"] * standing.late + ["impossible luck"] * suspicious + list(result.warnings)


def notes(results: ClassResult) -> list[str]:
    found = []
    if results.bonuses_within_noise:
        advice = "--rank-by skill" if results.scheme.rank_by == "average" else "More --games"
        found.append(
            "Some bonus places are within noise of each other, so other cards could swap them."
            f" {advice} would tell the players apart better."
        )
    if any(each.result.review and each.result.review.suspicious for each in results.standings):
        found.append(f"Where marked, {words.SUSPICIOUS}. No grade was changed for it.")
    if len(results.standings) == 1:
        found.append(
            "Only one submission was found. If it holds the whole class, make it the PATH."
        )
    if results.ignored:
        found.append(f"Not graded, as they are not code: {harmless(', '.join(results.ignored))}")
    return found


def leaderboard(results: ClassResult) -> str:
    rows = [("Rank", "Name", "Average", "Skill", "Grade", "Bonus", "")]
    for each in results.standings:
        result = each.result
        failure = [f"{result.status}: {words.cause(result.error)}"] if result.error else []
        rows.append(
            (
                str(each.rank or "-"),
                shorten(label(each, results), 40),
                words.figure(result.score("average")),
                words.figure(result.score("skill")),
                words.points(result.grade),
                words.points(each.bonus or None),
                harmless("; ".join(failure + flags(each))),
            )
        )
    width = max(len(row[1]) for row in rows)
    layout = f"{{:>4}}  {{:<{width}}}  {{:>7}}  {{:>7}}  {{:>6}}  {{:>5}}  {{}}"
    return "\n".join(layout.format(*row).rstrip() for row in rows)


def feedback(standing: Standing, results: ClassResult) -> str:
    """For the student, so without the seed: late submissions play the same cards."""
    result = replace(standing.result, seed=None)
    heading = [f"Slackjack feedback for {harmless(standing.name)}" + " (late)" * standing.late]
    if standing.rank:
        place = f"Place {standing.rank} of {len(results.standings)} by {results.scheme.rank_by}"
        heading.append(f"{place}. Bonus: {words.points(standing.bonus)}.")
    parts = ["\n".join(heading), as_text.full(result)]
    return "\n\n".join(parts) + "\n"
