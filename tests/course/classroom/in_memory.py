"""A class's folder in memory. It runs the product's pure steps on made-up runs.

The player `p.py` is a line such as "17 with a helper", which averages 17 if it has `helper.py`.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path

from course.classroom import asking, closing
from course.classroom.grading import Given, Replies, conclude, take_in
from course.classroom.imports.ledger import GivenExport, Ledger
from course.classroom.imports.uploads import files_of
from course.classroom.results.adjustments import read_adjustments
from course.classroom.results.facts import Download, Facts
from course.classroom.results.roll import Roll
from course.classroom.results.run import Run, unplayed
from course.classroom.results.standings import Terms, results_of
from course.classroom.results.work import candidates_of
from course.lms.download import File, checksum, version_of
from course.lms.gradebook import read_gradebook
from dealer.faults import Ending
from dealer.lab.scheme import Scheme
from protocol.rules import LAB_RULES
from tests.course.lms.simulated import MAXIMUM, TITLE

SEED = "the-secret-seed"
STARTER_SCORE = 11
CONTENTS = {}
"""Every file's content, by its checksum."""


def files_from(contents):
    CONTENTS.update({checksum(content): content for content in contents.values()})
    files = (File(tuple(p.split("/")), len(c), checksum(c)) for p, c in sorted(contents.items()))
    return tuple(files)


def read(file):
    return CONTENTS.get(file.checksum, b"")


def download_of(name, contents, saved_at):
    return Download(name=name, files=files_from(contents), is_zip=True, saved_at=str(saved_at))


def score_of(player, has_a_helper):
    """The average of a player's text, or None if it crashes."""
    words = player.decode().split()
    return int(words[0]) if words[0].isdigit() and (has_a_helper or "helper" not in words) else None


def holds_a_player(files):
    return any(file.parts == ("p.py",) for file in files)


def run_of(work):
    player = next((read(file) for file in work.files if file.parts == ("p.py",)), b"none")
    everything = [file for files in (work.files, *work.earlier, *work.later) for file in files]
    score = score_of(player, any(file.parts == ("helper.py",) for file in everything))
    ending = Ending("ok") if score else Ending("crashed", "it crashed", blame="player")
    result = replace(unplayed(LAB_RULES, SEED, ending), player="p.py", average=score, check=None)
    return Run(result, fingerprint=f"{version_of(work.files)}{score}")


@dataclass
class Folder:
    facts: Facts = field(default_factory=Facts)
    roll: Roll = field(default_factory=Roll)
    ledger: Ledger = field(default_factory=Ledger)
    export: tuple | None = None
    """The remembered export, and when it was saved."""
    uploads: dict = field(default_factory=dict)
    results: object = None
    plan: object = None
    closing: str = ""

    def command(
        self, lab, adjustments="Student", download=None, export=None, is_current=False, **replies
    ):
        """Do what `slackjack class` does, and raise what it would report."""
        given = Given(
            download=download,
            export=self._given_export(export, is_current),
            lab=lab,
            adjustments=read_adjustments(adjustments.encode(), Path("adjust.csv"), None)[0],
            replies=Replies(**replies),
        )
        intake = take_in(self.facts, given, read)
        self.facts = intake.facts
        self.export = export or self.export
        if intake.questions:
            raise asking.Unanswered(intake.questions)

        candidates = {each: candidates_of(each, holds_a_player) for each in intake.students}
        runs = {work: run_of(work) for each in candidates.values() for work in each.works}
        scheme = Scheme(scale=lab.scale, bonuses=lab.bonuses)
        terms = Terms(
            title=TITLE,
            seed=SEED,
            lab=lab,
            scheme=scheme,
            starter_score=STARTER_SCORE,
            shuffles_of=None,
        )
        results = results_of(terms, candidates, runs)
        done = conclude(intake, given, results, self.roll, self.ledger, lambda letter: letter.text)
        self.results = results
        self.roll = done.roll
        self.plan = done.plan
        book = given.export and given.export.book
        if done.plan:
            self.ledger = done.plan.ledger
            self.uploads = files_of(done.plan.upload, book.export, read)
        paragraphs = closing.next_steps(results, done.plan, book)
        self.closing = "\n".join(line for lines in paragraphs for line in lines)

    def _given_export(self, export, is_current):
        if not (export or self.export):
            return None
        data, saved_at = export or self.export
        book = read_gradebook(data, "export.csv", TITLE, insist=True)
        return GivenExport(
            book=replace(book, column=book.column._replace(maximum=MAXIMUM)),
            checksum=checksum(data),
            saved_at=saved_at,
            is_remembered=not export,
            is_called_current=is_current,
        )
