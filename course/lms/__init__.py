"""What comes from an LMS and what goes back to it.

`interface.py` declares what each LMS's module provides. `listing.py` lists a download's files,
`reading.py` sorts them into attempts, and `matching.py` finds each sender's row in the export.
"""
