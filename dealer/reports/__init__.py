"""Views of results as text, JSON, CSV and HTML. They format, and compute nothing."""
