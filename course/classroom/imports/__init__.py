"""From a class's results and an export to what goes into the LMS, without a disk or a clock.

`ledger` remembers what we wrote and what exports showed. `cells` is the table for one cell,
`columns` applies it to the class, `delivery` sorts the feedback, and `uploads` joins them.
"""
