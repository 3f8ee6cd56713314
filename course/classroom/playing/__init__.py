"""Unpack and play the work of a class."""
