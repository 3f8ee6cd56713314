"""A student's files: a safe copy of them, and which one to start."""

C_SUFFIXES = (".c", ".cpp", ".cc", ".cxx")
JS_SUFFIXES = (".js", ".mjs", ".cjs")
CODE_SUFFIXES = (".py", ".java", ".jar", *JS_SUFFIXES, *C_SUFFIXES)
ARCHIVE_SUFFIXES = (".zip", ".tar.gz", ".tgz", ".tar")
