"""Gradescope's exports."""

from datetime import datetime, timezone

import pytest

from dealer.faults import InputError
from tests.course.lms.support import reading_of, senders_of

METADATA = """\
submission_7:
  :submitters:
  - :name: "Zo\\xEB Ng"
    :sid: '007'
    :email: zng@example.edu
  - :name: Bo Rao
    :sid:
    :email: brao@example.edu
  :created_at: 2026-09-25 04:00:00.861687000 Z
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    output: |-
      :submitters:
submission_8:
  :submitters:
  - :name: Cy Wu
    :sid: 9
"""


def test_gradescope():
    files = {"submission_metadata.yml": METADATA, "submission_7/p.py": "", "submission_9/p.py": ""}
    reading = reading_of({f"assignment_5_export/{name}": text for name, text in files.items()})
    absent, unlisted, team = reading.attempts
    assert reading.layouts == ("Gradescope",)
    assert [(each.name, each.id) for each in team.senders] == [
        ("Zoë Ng", "007"),
        ("Bo Rao", "brao@example.edu"),
    ]
    assert team.files[0].parts == ("p.py",)
    assert team.handed_in == datetime(2026, 9, 25, 4, tzinfo=timezone.utc)
    assert "not in the export" in absent.doubt
    assert "does not say whose" in unlisted.notes[0]


@pytest.mark.parametrize(
    "text", ["a: [", "", "submission_1: 3", "submission_1: {':submitters': x}"]
)
def test_damaged_gradescope_metadata(text):
    with pytest.raises(InputError, match=r"submission_metadata\.yml is damaged"):
        reading_of({"submission_metadata.yml": text, "submission_1/p.py": ""})


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("marks", ["...", "...\n---"])
def test_marks_for_the_end_of_the_document_between_submissions(line_end, marks):
    metadata = "---\n" + METADATA.replace("submission_8:", f"{marks}\nsubmission_8:") + "...\n"
    files = {"submission_7/p.py": "", "submission_8/p.py": ""}
    senders = senders_of(files | {"submission_metadata.yml": metadata.replace("\n", line_end)})
    assert [each.name for each in senders] == ["Cy Wu", "Zoë Ng"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_metadata_that_an_editor_has_saved_again(encoding):
    metadata = METADATA.replace("\\xEB", "ë").replace("submission_8:", "...\nsubmission_8:")
    senders = senders_of({"submission_metadata.yml": metadata.encode(encoding)})
    assert [each.name for each in senders] == ["Cy Wu", "Zoë Ng"]


def test_a_time_in_another_zone():
    metadata = METADATA.replace("04:00:00.861687000 Z", "01:00:00.000000000 -03:00")
    _, team = reading_of({"submission_metadata.yml": metadata}).attempts
    assert team.handed_in == datetime(2026, 9, 25, 4, tzinfo=timezone.utc)
