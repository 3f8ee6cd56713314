"""A class's folder on disk: what it is given, what it keeps, and what is written into it."""
