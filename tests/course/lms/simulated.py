"""Models of the LMSs, which download, export and take uploads by their vendors' documented rules.

Each holds one course with the assignment "Lab 4" of 50 points. An upload that the real LMS would
refuse, skip or misread fails an assertion.
"""

import csv
import html
import io
import re
import zipfile
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

TITLE = "Lab 4"
BONUS = "Lab 4 bonus"
MAXIMUM = 50
DUE = datetime(2026, 9, 24, 23, 59)


@dataclass(frozen=True)
class Student:
    id: int
    first: str
    last: str

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def username(self):
        return f"{self.first[0]}{self.last}{self.id}".lower()


@dataclass(frozen=True, eq=False)
class Attempt:
    number: int
    files: dict
    time: datetime

    @property
    def is_late(self):
        return self.time > DUE


@dataclass
class Course:
    students: list
    title: str = TITLE
    number: int = 77310
    """The LMS's id for the assignment."""
    attempts: dict = field(default_factory=dict)
    columns: dict = field(default_factory=lambda: {TITLE: {}})
    feedback: dict = field(default_factory=dict)
    """For each student, the files or the text of each piece of feedback that they can see."""
    now: datetime = DUE - timedelta(days=9)
    attempts_made: int = 0

    orders_attempts = True

    @property
    def grades(self):
        return self.columns[TITLE]

    @property
    def bonuses(self):
        return self.columns.get(BONUS, {})

    def pass_the_deadline(self):
        self.now = max(self.now, DUE)

    def submit(self, student, files):
        self.now += timedelta(minutes=1)
        self.attempts_made += 1
        files = {name: as_bytes(content) for name, content in files.items()}
        attempt = Attempt(self.number * 1000 + self.attempts_made, files, self.now)
        self.attempts.setdefault(student, []).append(attempt)

    def in_a_download(self):
        """The attempts that a download would hold now."""
        return {student: attempts[-1:] for student, attempts in self.attempts.items()}

    def download(self):
        return {
            self.path_of(student, attempt, place, name): content
            for student, attempts in self.in_a_download().items()
            for attempt in attempts
            for place, (name, content) in enumerate(attempt.files.items())
        }

    def cells(self, student, blank=""):
        amounts = (column.get(student) for column in self.columns.values())
        return [blank if amount is None else f"{amount:.2f}" for amount in amounts]

    def upload(self, name, content):
        if name.endswith(".zip"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            self.take_feedback({path: archive.read(path) for path in archive.namelist()})
        else:
            self.take_import(list(csv.DictReader(io.StringIO(content.decode("utf-8-sig")))))

    def set(self, title, student, cell):
        assert cell not in ("", "-"), "a blank would erase the grade"
        self.columns.setdefault(title, {})[student] = float(cell)

    def show(self, student, feedback):
        self.feedback.setdefault(student, []).append(feedback)

    def the(self, matches):
        (student,) = filter(matches, self.students)
        return student


class Canvas(Course):
    def path_of(self, student, attempt, place, name):
        late = "_LATE" * attempt.is_late
        who = f"{student.last}{student.first}".lower()
        return f"{who}{late}_{student.id}_{attempt.number}{place}_{name}"

    def export(self):
        headings = [f"{title} ({number})" for number, title in enumerate(self.columns, 70)]
        possible = ["50.00", "0.00"][: len(headings)]
        return as_csv(
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *headings],
            ["    Points Possible", "", "", "", "", *possible],
            *(
                [f"{s.last}, {s.first}", s.id, f"S{s.id}", s.username, "A", *self.cells(s)]
                for s in self.students
            ),
        )

    def take_import(self, lines):
        for line in lines:
            assert list(line)[:3] == ["Student", "ID", "Section"]
            student = self.the(lambda each, line=line: each.id == int(line["ID"]))
            for heading in list(line)[3:]:
                self.set(re.sub(r" \(\d+\)$", "", heading), student, line[heading])

    def take_feedback(self, files):
        for path, content in files.items():
            fields = path.split("_")
            assert not fields[-1].startswith("link")
            user, attachment = [each for each in fields if each.isdigit()][:2]
            student = self.the(lambda each, user=user: each.id == int(user))
            current = self.attempts[student][-1]
            names = {f"{current.number}{place}": name for place, name in enumerate(current.files)}
            if attachment in names:  # Canvas ignores a file of an earlier attempt.
                self.show(student, {names[attachment]: content})


class Blackboard(Course):
    def in_a_download(self):
        return {student: list(attempts) for student, attempts in self.attempts.items()}

    def path_of(self, student, attempt, place, name):
        return f"{self.title}_{student.username}_attempt_{attempt.time:%Y-%m-%d-%H-%M-%S}_{name}"

    def export(self):
        """Ultra's download, with the feedback of the lab's column."""
        points = [MAXIMUM, 0]
        headings = [
            f"{title} [Total Pts: {most} Score] |{number}"
            for number, (title, most) in enumerate(zip(self.columns, points, strict=False), 70)
        ]
        lines = []
        for each in self.students:
            grade, *bonus = self.cells(each)
            grade = grade or "Needs Grading" * (each in self.attempts)
            said = self.feedback.get(each, [{"html": ""}])[-1]["html"]
            account = each.last, each.first, each.username, "", "2026-09-01 10:00:00", "Yes"
            lines.append([*account, "", grade, *bonus, said, "SMART_TEXT"])
        account = "Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"
        overall = "Overall Grade [Total Pts: up to 50 Letter] |1"
        return as_csv(
            [*account, overall, *headings, "Feedback to Learner", "Feedback Format"], *lines
        )

    def take_import(self, lines):
        known = set(self.columns)
        for line in lines:
            student = self.the(lambda each, line=line: each.username == line["Username"])
            heading = list(line)[4]
            title = heading.partition(" [")[0]
            assert "|" in heading or title not in known, "that would make a second column"
            if line[heading] or student in self.columns.get(title, {}):
                self.set(title, student, line[heading])
            said = line.get("Feedback to Learner")
            earlier = self.feedback.get(student, [{"html": ""}])[-1]["html"]
            if said is not None and said != earlier:
                assert line["Feedback Format"] == "SMART_TEXT"
                assert set(re.findall(r"<([^>]*)>", said)) <= {"pre", "/pre", "br"}
                text = html.unescape(re.sub(r"<[^>]*>", "", said.replace("<br>", "\n")))
                self.show(student, {"html": said, "feedback.txt": text.encode()})


class BlackboardColumn(Blackboard):
    """It is exported as the lab's column alone, which is the only way to get its feedback."""

    def export(self):
        return Blackboard.export(replace(self, columns={TITLE: self.grades}))

    def take_import(self, lines):
        """The instructor uploads into the column that exists, by giving its heading the id."""
        named = [
            {f"{k} [Total Pts: 0] |71" if k == BONUS else k: v for k, v in line.items()}
            for line in lines
        ]
        super().take_import(named)


class Brightspace(Course):
    def in_a_download(self):
        return {student: list(attempts) for student, attempts in self.attempts.items()}

    def folder_of(self, student, attempt):
        time = attempt.time
        clock = f"{time.hour % 12 or 12}{time:%M %p}"
        return f"41{student.id}-{self.number} - {student.name} - {time:%b} {time.day}, 2026 {clock}"

    def path_of(self, student, attempt, place, name):
        return f"{self.folder_of(student, attempt)}/{name}"

    def export(self):
        headings = [f"{title} Points Grade <Numeric MaxPoints:{MAXIMUM}>" for title in self.columns]
        return as_csv(
            [
                "OrgDefinedId",
                "Username",
                "Last Name",
                "First Name",
                *headings,
                "End-of-Line Indicator",
            ],
            *(
                [f"#N0{s.id:06}", f"#{s.username}", s.last, s.first, *self.cells(s), "#"]
                for s in self.students
            ),
        )

    def take_import(self, lines):
        for line in lines:
            _, _, heading, end = line
            assert (end, line[end]) == ("End-of-Line Indicator", "#")
            student = self.the(lambda each, line=line: f"#{each.username}" == line["Username"])
            title, found, _ = heading.partition(" Points Grade")
            assert found
            self.set(title, student, line[heading])

    def take_feedback(self, files):
        folders = {self.folder_of(s, a): s for s in self.attempts for a in self.attempts[s]}
        by_student = {}
        for path, content in files.items():
            folder, name = path.split("/")
            by_student.setdefault(folders[folder], {})[name] = content
        for student, theirs in by_student.items():
            self.show(student, theirs)


class NumberedBrightspace(Brightspace):
    """An institution that puts the student's number in each name."""

    def folder_of(self, student, attempt):
        return super().folder_of(student, attempt).replace(" - ", f" - N0{student.id:06} - ", 1)


class Moodle(Course):
    """It is exported as the assignment's grading worksheet."""

    orders_attempts = False

    def participant(self, student):
        return self.number * 100 + student.id

    def path_of(self, student, attempt, place, name):
        return f"{student.name}_{self.participant(student)}_assignsubmission_file_/{name}"

    def export(self):
        lines = []
        for each in self.students:
            last = self.attempts.get(each, [None])[-1]
            status = "No submission"
            if last:
                status = "Submitted for grading" + " - 2 hours late" * last.is_late
            account = f"Participant {self.participant(each)}", each.name, f"{each.username}@x.edu"
            lines.append([*account, status, self.cells(each)[0], "50.00", last and last.time, "-"])
        headings = "Identifier,Full name,Email address,Status,Grade,Maximum grade"
        times = "Last modified (submission)", "Last modified (grade)"
        return as_csv([*headings.split(","), *times], *lines)

    def take_import(self, lines):
        for line in lines:
            if "Identifier" in line:
                assert "Last modified (grade)" in line
                number = int(line["Identifier"].removeprefix("Participant "))
                student = self.the(lambda each, number=number: self.participant(each) == number)
                self.set(TITLE, student, line["Grade"])
            else:  # The course's import cannot match by a name.
                address = line["Email address"]
                student = self.the(lambda each, a=address: f"{each.username}@x.edu" == a)
                heading = list(line)[-1]
                self.set(BONUS if BONUS in heading else TITLE, student, line[heading])

    def take_feedback(self, files):
        by_student = {}
        for path, content in files.items():
            folder, name = path.split("/")
            _, number, *plugin = folder.split("_")
            assert plugin == ["assignsubmission", "file", ""]
            student = self.the(lambda each, number=number: self.participant(each) == int(number))
            by_student.setdefault(student, {})[name] = content
        for student, theirs in by_student.items():
            self.show(student, theirs)


class MoodleCourse(Moodle):
    """It is exported as the course's grades, which tell neither the maximum nor who was late."""

    def export(self):
        headings = [f"{'Assignment: ' * (each == TITLE)}{each} (Real)" for each in self.columns]
        return as_csv(
            ["First name", "Last name", "Email address", *headings],
            *([s.first, s.last, f"{s.username}@x.edu", *self.cells(s, "-")] for s in self.students),
        )


SYSTEMS = (
    Canvas,
    Blackboard,
    BlackboardColumn,
    Brightspace,
    NumberedBrightspace,
    Moodle,
    MoodleCourse,
)


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def as_csv(*lines):
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return text.getvalue().encode()
