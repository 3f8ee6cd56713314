"""Grade a class. Its folder keeps facts, and pure functions turn them into results and imports.

    folder/    reads what a command is given, keeps it, and writes the files
    results/   from the facts, the adjustments and the runs to a row for each student
    playing/   gets the runs, and plays only what the folder has no run for
    imports/   from the results and an export to what goes into the LMS
    reports/   the results in words, as pages and as data

`grading` joins the pure steps, and `asking` words what only staff can settle. `grade_class` is the
command around them.
"""
