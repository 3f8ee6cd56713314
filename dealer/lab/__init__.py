"""What a course sets, and the grading of a run by it."""
