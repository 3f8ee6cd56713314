"""Grading a whole class. `course` is the whole job, and the place to start reading."""
