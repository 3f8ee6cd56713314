"""Views of results as text, JSON and HTML. They touch no files and start nothing."""
