from tests.support import slackjack


def test_each_command_is_listed_with_a_whole_sentence():
    listing = slackjack("--help").stdout.split("Commands:\n")[1].splitlines()
    summaries = dict(line.split(maxsplit=1) for line in listing)
    assert {"grade", "class"} <= summaries.keys()
    assert [each for each in summaries.values() if each.endswith("...")] == []
