"""Whose work is whose in a download, and the way back into the gradebook: one module per LMS."""
