"""From games to figures: averages, intervals, grades and the review of moves."""
