"""A student's files: a safe copy of them, and which one to start."""

CODE_SUFFIXES = (".py", ".java", ".jar", ".js")
