"""Grading a whole class: workers, saved results, and the ranking."""
