"""Views of a class: for staff, for a spreadsheet, and for each student."""
