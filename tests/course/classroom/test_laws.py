"""The six laws of docs/class.md, checked after each step of generated terms in each LMS.

The instructor here is honest but not careful: they give old downloads and exports, forget uploads,
and answer each question as it says, or leave it. `Term.expected` is the plain statement of the
grades that the product is held to.
"""

import re
from dataclasses import dataclass, replace

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from course.classroom.asking import Unanswered
from course.classroom.reports.feedback import letter_of
from course.classroom.results.facts import with_download
from course.lms.export import BONUSES, GRADEBOOK
from dealer.faults import InputError
from dealer.lab.scheme import Scheme
from dealer.lab.settings import Lab
from tests.course.classroom.in_memory import SEED, STARTER_SCORE, Folder, download_of, score_of
from tests.course.lms.simulated import (
    BONUS,
    DUE,
    MAXIMUM,
    SYSTEMS,
    TITLE,
    BlackboardColumn,
    Canvas,
    Moodle,
    MoodleCourse,
    Student,
)

ANN = Student(11, "Ann", "Lee")
BO = Student(12, "Bo", "Rao")
CLASS = [ANN, BO, Student(13, "Cy", "Wu"), Student(14, "Di", "Ng")]
SCALES = ((10, 50), (20, 100)), ((10, 70), (20, 100)), ((10, 0), (20, 100))
PENALTY = 10
HEADINGS = "Grade", "Penalty", "Extra", "Late", "Bonus", "Same as", "Comment"

students = st.sampled_from(CLASS)
players = st.sampled_from(["19 with a helper", "10", "13", "15", "18", "20", "crashes"])
answers = st.sampled_from(["keep", "replace", None])


@dataclass(eq=False)
class Saved:
    """A download, and the attempts that it holds."""

    download: object
    attempts: dict
    is_of_another_lab: bool = False
    dropped: frozenset = frozenset()


class Term(RuleBasedStateMachine):
    """An ordinary term: work on time and late, fresh exports, uploads, and edits in the LMS."""

    system = None

    def __init__(self):
        super().__init__()
        self.lms = self.system(CLASS)
        self.folder = Folder()
        self.lab = Lab(due=DUE, scale=SCALES[0], bonuses=(10, 6), late_penalty=PENALTY)
        self.adjustments = {each: {} for each in CLASS}
        self.clock = 0
        self.saved = []
        self.given = []
        self.exports = []
        self.changed_at = 0
        self.by_a_person = set()
        """The cells whose last change was a person's."""
        self.may_overwrite = set()
        """The students for whom staff have allowed that, since their cell last changed."""
        self.newly_set = set()
        """The cells with a `Grade` that no finished command has seen."""
        self.may_lower = set()
        self.newly_adjusted = set()
        self.kept = set()
        self.can_upload = False
        self.last_bonuses = set()

    @initialize(work=st.lists(players, min_size=3, max_size=3))
    def most_hand_in(self, work):
        self.lms.submit(BO, {"helper.py": "# Before the player."})
        for student, player in zip(CLASS, work, strict=False):
            self.lms.submit(student, {"p.py": f"{player} # {student.id}"})
        self.begin()

    def begin(self):
        self.lms.pass_the_deadline()
        self.grade_the_class(None)

    @rule(student=students, player=players)
    def hand_in(self, student, player):
        """On time, this may well be a version that the student had before."""
        mark = student.id if self.lms.now < DUE else f"late {self.lms.attempts_made}"
        self.lms.submit(student, {"p.py": f"{player} # {mark}"})

    @rule(student=students, name=st.sampled_from(["helper.py", "report.txt"]))
    def hand_in_another_file(self, student, name):
        self.lms.submit(student, {name: f"# {self.lms.attempts_made}"})

    @rule(student=students, points=st.sampled_from([0, 21.5, 49.5]), is_bonus=st.booleans())
    def edit_the_lms(self, student, points, is_bonus):
        title = BONUS if is_bonus and self.lms.bonuses.get(student) else TITLE
        # An export cannot tell our points from the same points typed in again.
        if points != self.lms.columns[title].get(student) and points not in self.ever_ours(student):
            self.lms.columns[title][student] = points
            self.by_a_person.add((title, student))
            # An answer holds until its upload, even over an edit that no export can show.
            if title == TITLE or self.system not in (Moodle, BlackboardColumn):
                self.may_overwrite.discard((title, student))
            self.changed_at = self.tick()
            self.can_upload = False

    @rule(answer=answers)
    def grade_the_class(self, answer):
        if self.command(self.new_download(), self.new_export(), answer):
            self.upload()

    def check_question(self, question):
        """It is only ever about a person's grade, or about one that more late work would lower."""
        if re.match("The import would lower|These were given a grade|Is download", question):
            assert self.has_late_work_twice()
        else:
            assert re.match(
                "These have new work|These have won a bonus|export.csv was used", question
            )
            assert self.by_a_person

    def has_late_work_twice(self):
        return any(
            sum(each.is_late for each in theirs) > 1 for theirs in self.lms.attempts.values()
        )

    # What the instructor does.

    def tick(self):
        self.clock += 1
        return self.clock

    def new_download(self, lms=None):
        lms = lms or self.lms
        download = download_of(f"{self.tick()}.zip", lms.download(), f"{self.clock:05}")
        self.saved.append(Saved(download, lms.in_a_download(), lms is not self.lms))
        return self.saved[-1]

    def new_export(self):
        self.exports.append((self.lms.export(), self.tick()))
        return self.exports[-1]

    def command(self, saved, export, answer, **replies):
        """Run it, answer its questions unless `answer` is None, and tell whether it finished."""
        is_current = False
        last_import = self.folder.uploads.get(GRADEBOOK)
        for _ in range(5):
            try:
                self.run(saved, export, is_current, replies)
            except Unanswered as unanswered:
                questions = unanswered.questions
            else:
                self.check_the_laws()
                self.check_that_no_import_is_blind(export, last_import)
                return True
            for question in questions:
                self.check_question(question)
            if not answer:
                return False
            saved = None
            replies = {name: replies[name] for name in ("keep", "replace") if name in replies}
            for question in questions:
                if "was used before" in question:
                    is_current = self.changed_at < (export or self.folder.export)[1]
                    export = export if is_current else self.new_export()
                elif "or --accept" in question or "or else --accept" in question:
                    replies |= self.about_the_downloads()
                elif "whether these were late" in question:
                    saved = self.new_download()
                    export = self.new_export()
                else:
                    self.answer(question, answer, replies)
        raise AssertionError(f"the answers did not settle {questions}")

    def run(self, saved, export, is_current, replies):
        before = [each.number for each in self.folder.facts.downloads]
        given = self.given
        self.given = self.after(saved, replies)
        try:
            self.folder.command(
                self.lab,
                self.adjustments_as_csv(),
                saved and saved.download,
                export,
                is_current,
                on_time=self.system is MoodleCourse,
                **replies,
            )
        except InputError:
            assert [each.number for each in self.folder.facts.downloads] == before
            self.given = given
            raise

    def after(self, saved, replies):
        """List the downloads that the folder should hold after a command."""
        given = [
            each for each in self.given if each.download.name not in replies.get("take_back", ())
        ]
        is_new = saved and not any(each.download is saved.download for each in given)
        if is_new and not (given and given[-1].download.files == saved.download.files):
            given.append(saved)
        for name in replies.get("drop", ()):
            given = [replace(each, dropped=each.dropped | {name}) for each in given]
        return given

    def about_the_downloads(self):
        wrong = tuple(each.download.name for each in self.given if each.is_of_another_lab)
        return (
            {"take_back": wrong}
            if wrong
            else {"accept": tuple(e.download.name for e in self.given)}
        )

    def answer(self, question, answer, replies):
        answer = answer if f"--{answer}" in question else "keep"
        for student in CLASS:
            if student.last in question:
                replies[answer] = (*replies.get(answer, ()), student.name)
                cells = {(TITLE, student), (BONUS, student)}
                if answer == "replace":
                    self.may_overwrite |= cells
                    self.may_lower |= cells
                else:
                    self.kept |= cells

    def adjustments_as_csv(self):
        lines = [",".join(["Student", *HEADINGS])]
        for student, cells in self.adjustments.items():
            attempts = [] if "Same as" in cells else self.seen(student, with_dropped=student is ANN)
            team = self.team_of(student)
            is_extended = any("Late" in self.adjustments[each] for each in team)
            if self.system is MoodleCourse and not is_extended and any(a.is_late for a in attempts):
                cells = {"Late": "yes"} | cells  # Nothing else tells it there.
                self.may_lower |= {(BONUS, each) for each in team}
            if cells:
                lines.append(",".join([student.name, *(str(cells.get(h, "")) for h in HEADINGS)]))
        return "\n".join(lines)

    def upload(self):
        """Law 4: follow the steps, and see that no cell changes which should not."""
        before = {title: dict(cells) for title, cells in self.lms.columns.items()}
        feedback = {student: len(seen) for student, seen in self.lms.feedback.items()}
        uploads = self.folder.uploads
        names = re.findall(r"\d\. Upload ([\w.-]+\w)", self.folder.closing)
        bonuses = set(uploads.get(BONUSES, b"").splitlines()[1:])
        if "Only if you never did so" in self.folder.closing and bonuses - self.last_bonuses:
            names.append(BONUSES)
        for name in names:
            self.lms.upload(name, uploads[name])
        self.last_bonuses = bonuses
        for title, cells in self.lms.columns.items():
            for student, points in cells.items():
                cell = title, student
                earlier = before.get(title, {}).get(student)
                if points != earlier:
                    assert cell not in self.by_a_person or cell in self.may_overwrite
                    assert earlier is None or points > earlier or cell in self.may_lower
                    for each in self.by_a_person, self.may_overwrite, self.may_lower, self.kept:
                        each.discard(cell)
        self.changed_at = self.tick()
        self.can_upload = False
        self.check_that_nothing_is_lost()
        self.check_the_new_feedback(feedback)

    # What the results should be.

    def seen(self, student, with_dropped=False):
        """List a student's attempts that the folder has been given, in order."""
        given = [each for each in self.given if with_dropped or student.name not in each.dropped]
        attempts = {each for saved in given for each in saved.attempts.get(student, ())}
        return sorted(attempts, key=lambda each: each.number)

    def team_of(self, student):
        is_in_the_pair = "Same as" in self.adjustments[BO] and student in (ANN, BO)
        return [ANN, BO] if is_in_the_pair else [student]

    def expected(self, student):
        """Give a student's grade, and the score with which they compete for a bonus."""
        own = self.adjustments[student]
        attempts = self.seen(ANN, with_dropped=True) if "Same as" in own else self.seen(student)
        is_extended = any("Late" in self.adjustments[each] for each in self.team_of(student))
        on_time = score_of_the_last([each for each in attempts if is_extended or not each.is_late])
        scheme = Scheme(scale=self.lab.scale)
        grades = [scheme.grade(on_time)] if on_time else []
        if not is_extended and any(each.is_late for each in attempts):
            late = score_of_the_last(attempts)
            grades += [max(scheme.grade(late) - PENALTY, 0)] if late else []
        grade = own.get("Grade", max(grades, default=None))
        if grade is not None:
            grade = max(grade + own.get("Extra", 0) - own.get("Penalty", 0), 0)
        competes = on_time and on_time > STARTER_SCORE and grade and "Bonus" not in own
        return grade, on_time if competes else None

    def standing(self, student, folder=None):
        standings = (folder or self.folder).results.standings
        return next(each for each in standings if student.last in each.label)

    def ever_ours(self, student):
        accounts = self.folder.ledger.accounts
        row = self.folder.results and self.standing(student).student.row
        cells = [accounts[row.lasting_key].grade, accounts[row.lasting_key].bonus] if row else []
        return {float(each) for cell in cells for each in (*cell.written, cell.shown) if each}

    def check_the_laws(self):
        self.may_overwrite |= self.newly_set
        self.may_lower |= self.newly_adjusted
        self.newly_set = set()
        self.newly_adjusted = set()
        self.can_upload = self.changed_at < self.folder.export[1]
        if not any(each.is_of_another_lab for each in self.given):
            self.check_grades_and_places()
            self.check_another_order()
        for student in CLASS:
            standing = self.standing(student)
            if standing.grade is None and student not in self.lms.grades and self.can_upload:
                assert f"  {standing.label}: " in self.folder.closing  # Law 5

    def check_that_no_import_is_blind(self, export, last_import):
        """Law 4: an export from before a change in the LMS gives no new import."""
        if not self.can_upload and self.folder.plan.upload.grades:
            assert (export, self.folder.uploads[GRADEBOOK]) == (None, last_import)
            assert "do not do so again" in self.folder.closing

    def check_grades_and_places(self):
        """Laws 1, 2, 3 and 6: the results are those of the attempts that the folder holds."""
        expected = {student: self.expected(student) for student in CLASS}
        best = max(score or 0 for _, score in expected.values())
        for student, (grade, score) in expected.items():
            standing = self.standing(student)
            assert standing.grade == (None if grade is None else pytest.approx(grade))
            assert (standing.rank is None, standing.rank == 1) == (not score, score == best)

    def check_another_order(self):
        """Law 1: a new folder that gets the downloads backwards has the same results."""
        if not self.lms.orders_attempts or any(each.dropped for each in self.given):
            return
        other = Folder(export=self.folder.export)
        for each in self.given[::-1][:-1]:
            other.facts = with_download(other.facts, each.download)
        other.facts = with_download(other.facts, self.given[0].download)
        other.command(self.lab, self.adjustments_as_csv(), self.given[-1].download, keep=("all",))
        for student in CLASS:
            ours, theirs = (self.standing(student, each) for each in (self.folder, other))
            assert letter_of(ours, self.folder.results) == letter_of(theirs, other.results)

    def check_that_nothing_is_lost(self):
        """Law 5: after an upload the LMS holds our points, unless staff have decided otherwise."""
        for student in CLASS:
            standing = self.standing(student)
            for title, ours in (TITLE, standing.grade), (BONUS, standing.bonus):
                cell = title, student
                held = self.lms.columns.get(title, {}).get(student)
                if cell not in self.by_a_person | self.kept:
                    wanted = (
                        None if ours is None else pytest.approx(ours * MAXIMUM / 100, abs=0.006)
                    )
                    assert (held or 0 if title == BONUS else held) == wanted

    def check_the_new_feedback(self, counts):
        """Law 6: feedback is its reader's, and states no other grade than the LMS holds."""
        for student, seen in self.lms.feedback.items():
            for files in seen[counts.get(student, 0) :]:
                said = "".join(each.decode() for name, each in files.items() if name != "html")
                assert student.last in said and SEED not in said
                assert set(re.findall(r"Remark for (\w+)", said)) <= {student.first}
                for grade in re.findall(r"Grade +([0-9.]+)", said):
                    held = self.lms.grades.get(student)
                    assert held == pytest.approx(float(grade) * MAXIMUM / 100, abs=0.011)


class CarelessTerm(Term):
    """Anything may happen, in any order."""

    def begin(self):
        pass

    def check_question(self, question):
        """Law 2: whatever is asked about another lab's download says how to take it back."""
        is_unknown = any(each.is_of_another_lab for each in self.given)
        if is_unknown and question.startswith(
            ("The import would lower", "Is download", "Download")
        ):
            assert (
                "--take-back" in question
                or self.folder.roll.downloads_given == self.folder.facts.downloads_given
            )

    @rule()
    def pass_the_deadline(self):
        self.lms.pass_the_deadline()

    @rule(scale=st.sampled_from(SCALES))
    def change_the_scale(self, scale):
        self.lab = replace(self.lab, scale=scale)

    @rule(
        student=students,
        change=st.sampled_from(
            [
                *(("Grade", 0), ("Grade", 62), ("Penalty", 3), ("Extra", 4)),
                *(("Late", "no"), ("Bonus", "no"), ("Comment", None), ("Same as", ANN.name)),
            ]
        ),
    )
    def adjust(self, student, change):
        """Make an adjustment, or take it out again."""
        heading, value = change
        student = BO if heading == "Same as" else student
        cells = self.adjustments[student]
        if cells.pop(heading, None) is None:
            cells[heading] = f"Remark for {student.first}" if value is None else value
        if heading != "Comment":
            team = {ANN, BO} if student in (ANN, BO) else {student}
            self.newly_adjusted |= {(title, each) for title in (TITLE, BONUS) for each in team}
        if heading == "Grade":
            self.newly_set.add((TITLE, student))

    @precondition(lambda self: self.lms.orders_attempts)
    @rule()
    def download_and_give_it_later(self):
        self.new_download()

    @rule(data=st.data(), answer=answers)
    def give_anything(self, data, answer):
        """Give a new download, an old one or none, with a new export, an old one or none."""
        olds = [each for each in self.saved if not each.is_of_another_lab]
        olds = olds if self.lms.orders_attempts else self.given
        saved = data.draw(st.sampled_from([*["new"] * 2, *olds, *[None] * bool(self.given)]))
        export = data.draw(
            st.sampled_from(["new", *self.exports, *[None] * bool(self.folder.export)])
        )
        # Only an export from the time of a download can tell which of its work was late.
        if export == "new" or (saved == "new" and not self.lms.orders_attempts):
            export = self.new_export()
        if export and self.passes_for_new(export):
            export = self.new_export()
        self.command(
            self.new_download() if saved == "new" else saved, export or self.unless_stale(), answer
        )

    def passes_for_new(self, export):
        """Nothing can show that an export is out of date if it is newer than all that were used."""
        return self.folder.ledger.export_saved_at < export[1] < self.changed_at

    def unless_stale(self):
        return self.new_export() if self.passes_for_new(self.folder.export) else None

    @precondition(lambda self: self.can_upload)
    @rule()
    def upload_the_last_import(self):
        self.upload()

    @precondition(lambda self: self.folder.plan)
    @rule()
    def run_again(self):
        """Law 5: a command with nothing new leaves what is pending as it was."""
        if self.command(None, self.unless_stale(), "keep"):
            uploads = self.folder.uploads
            assert self.command(None, None, None)
            assert self.folder.uploads == uploads

    @precondition(lambda self: self.folder.results)
    @rule(answer=answers)
    def give_the_next_labs_download(self, answer):
        other = self.system(CLASS, title="Lab 5", number=88000, now=self.lms.now)
        for student in CLASS:
            other.submit(student, {"p.py": f"12 # lab 5 {student.id}"})
        saved = self.new_download(other)
        has_finished = self.command(saved, self.new_export(), None)
        assert not has_finished or self.system is Canvas  # Its names tell no assignment.
        self.can_upload = False
        self.command(None, self.new_export(), answer, take_back=(saved.download.name,))

    @precondition(lambda self: len(self.given) > 1)
    @rule(data=st.data(), answer=answers)
    def take_a_download_back(self, data, answer):
        saved = data.draw(st.sampled_from(self.given[1:]))
        self.command(None, self.new_export(), answer, take_back=(saved.download.name,))

    @precondition(lambda self: self.folder.results)
    @rule(student=st.sampled_from([ANN, CLASS[2]]), answer=answers)
    def drop(self, student, answer):
        self.command(None, self.new_export(), answer, drop=(student.name,))


def score_of_the_last(attempts):
    """Score the last of these attempts that holds a player, with the files of the others."""
    with_players = [each for each in attempts if "p.py" in each.files]
    has_a_helper = any("helper.py" in each.files for each in attempts)
    return score_of(with_players[-1].files["p.py"], has_a_helper) if with_players else None


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.__name__)
@pytest.mark.parametrize(
    "term, terms", [(Term, 15), (CarelessTerm, 60)], ids=["ordinary", "careless"]
)
def test_the_laws_hold_after_each_step(term, terms, system):
    machine = type(term.__name__, (term,), {"system": system})
    limits = settings(
        max_examples=terms,
        stateful_step_count=30,
        phases=[Phase.generate],  # Shrinking a failed term takes many minutes.
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(machine, settings=limits)
