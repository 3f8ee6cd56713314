"""Records in, frozen results out: averages, grades, the review, the steps and comparisons."""
