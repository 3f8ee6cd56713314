"""Which steps a player holds, and where its first bug is.

Three files gather facts from a record, and none of them concludes anything:

- `moves.py` sets each move beside the steps and beside perfect play.
- `reported.py` judges the working that came with the moves.
- `answered.py` judges the answers to the dealer's questions, and `estimates.py` those of step 5c.

`verdict.check_of` then makes one `findings.Check` from those facts. To say why something is wrong,
it finds the smallest wrong answer (`narrowing.py`), and looks for what gives all of the player's
results: a formula for a mean (`fitting.py`), a mistaken search (`mistakes/`, on top of
`searches.py`), or a mistaken comparison (`decisions.py`).
"""
