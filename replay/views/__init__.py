"""A night, a chart or a hand's odds as text, JSON or a page. `sentences` has what they share."""
