"""Grading a whole class. `grade_class` is the whole job, and the place to start reading."""
