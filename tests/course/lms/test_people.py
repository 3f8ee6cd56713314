"""Finding a person by an id or a name, as staff write them."""

import pytest

from course.lms.people import Person, PersonIndex
from dealer.faults import InputError

PEOPLE = [
    Person("a", "Lée, Ann Marie", "0042", aliases=("alee", "alee@example.edu")),
    Person("b", "Cy O'Neil", "43"),
    Person("c", "Cy O'Neil", "44"),
    Person("d", "Bo", "45"),
    Person("e", "Di Wu", "bo"),
]
INDEX = PersonIndex((each, each.key) for each in PEOPLE)


@pytest.mark.parametrize(
    "text", ["0042", "42", "42.0", "#0042", "ALEE", "alee@example.edu", "ann marie lee"]
)
def test_ways_to_write_one_student(text):
    assert INDEX.one(text, "here") == "a"


def test_a_namesake_is_told_apart_by_an_id_in_brackets():
    assert INDEX.one("Cy O\u2019Neil (44)", "here") == "c"


@pytest.mark.parametrize(
    "text, said",
    [
        ("Cy ONeil", "fits several"),
        ("bo", "fits several"),
        ("Di Wu (44)", "is nobody"),
        ("Ann Mari Lee", "Did you mean Lée, Ann Marie"),
    ],
)
def test_a_doubt_is_refused(text, said):
    with pytest.raises(InputError, match=f"here: .*{said}"):
        INDEX.one(text, "here")
