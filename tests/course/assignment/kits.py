"""Build a student kit in this process, without the rest of `assign`."""

from course.assignment.kit import build_kit, practice_answers
from dealer.answers import PRACTICE_SEEDS


def kit_of(lab, averages):
    return build_kit(lab, averages, [practice_answers(lab, seed) for seed in PRACTICE_SEEDS])
