"""From a folder's facts to its results, without a disk, a clock or an earlier result.

`facts` holds the downloads. `history` orders each sender's attempts, `register` matches senders to
the export and the adjustments, and `students` makes the class of them. `work` says what may count
for each student, `counting` chooses among the runs of that, and `standings` ranks them.
"""
