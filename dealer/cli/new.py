"""`slackjack new`."""

import os

import click

from dealer import home
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.cli.running import EDITION
from dealer.faults import InputError
from dealer.starters import LAB_FILE, STARTERS, TRAINER, lab_file, starter_files, template

_FILES = {**STARTERS, "learner": f"learner/{TRAINER}", "lab": LAB_FILE}
_KINDS = [kind for kind, file in _FILES.items() if home.is_installed(f"dealer/starters/{file}")]
_MORE_HELP = {
    "learner": "`learner` is a Python player that learns its moves, with a program to train it.",
    "lab": "`lab` is a lab file, from which an instructor builds a term.",
}


@click.command("new", epilog="\n\n".join(_MORE_HELP[kind] for kind in _KINDS if kind in _MORE_HELP))
@click.argument("kind", type=click.Choice(_KINDS, case_sensitive=False))
@options.lab()
@options.if_installed(
    f"dealer/starters/{LAB_FILE}",
    click.option(
        "--advanced", is_flag=True, help="For `lab`: add steps 4 and 5, with new rewards."
    ),
)
def new_command(*, kind: str, choice: LabChoice, advanced: bool = False) -> None:
    """Write a file to start from into this folder."""
    if advanced and kind != "lab":
        raise click.UsageError(
            "--advanced is for `new lab`. For that lab's starter, give its file with --lab."
        )
    lab = choice.lab()
    if kind == "lab":
        _write({LAB_FILE: lab_file(advanced=advanced)})
        then = output.command_line("assign", LAB_FILE, "--out", "term")
        output.say(f"Wrote {LAB_FILE}. Edit it, and then: {then}")
        return
    name = STARTERS["python" if kind == "learner" else kind]
    then = output.command_line("grade", name, *choice.again)
    if kind == "learner":
        _write({each: template(f"learner/{each}", lab.rules) for each in (TRAINER, name)})
        output.say(f"Wrote {TRAINER} and {name}. Train it: python {TRAINER}\nThen try it: {then}")
        return
    best = None
    if lab.is_advanced:
        best = EDITION.exact_averages(["optimal"], lab.rules, output.solving)["optimal"]
    files = starter_files(kind, lab.rules, best, for_kit=EDITION.is_for_students)
    # The other files serve every player in a folder, so one that is there is kept.
    _write({each: files[each] for each in files if each == name or not os.path.lexists(each)})
    output.say(f"Wrote {name}. Try it: {then}")


def _write(texts: dict[str, str]) -> None:
    """Write all of the files, or none if one of them is there already."""
    for name in filter(os.path.lexists, texts):
        raise InputError(f"{name} exists already, and was left as it is")
    for name, text in texts.items():
        with open(name, "xb") as file:
            file.write(text.encode())
