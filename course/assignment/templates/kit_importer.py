"""Import from slackjack.pyz with a cache of bytecode, which Python keeps only for plain files.

Python would compile each module of a zip twice at every start, which is a third of a `check`.
"""

import marshal
import os
import sys
from contextlib import suppress
from types import CodeType
from zipimport import zipimporter


def install(kit: str, checksum: str) -> None:
    """Keep the bytecode of the kit that has this checksum in the `__pycache__` beside it."""
    name = f"slackjack-{checksum}.{sys.implementation.cache_tag}"
    folder = os.path.join(os.path.dirname(kit), "__pycache__", name)

    class Importer(zipimporter):
        def get_filename(self, fullname: str) -> str:
            stem = os.path.join(self.archive, *fullname.split("."))
            return os.path.join(stem, "__init__.py") if self.is_package(fullname) else f"{stem}.py"

        def get_code(self, fullname: str) -> CodeType:
            path = os.path.join(folder, fullname)
            code = _load(path)
            if not code:
                code = super().get_code(fullname)
                _store(code, path)
            return code

    def importer_for(path: str) -> Importer:
        if not path.startswith(kit):
            raise ImportError(path)
        return Importer(path)

    sys.path_hooks.insert(0, importer_for)
    sys.path_importer_cache.pop(kit, None)


def _load(path: str) -> CodeType | None:
    with suppress(OSError, EOFError, ValueError, TypeError), open(path, "rb") as file:
        code = marshal.loads(file.read())
        return code if isinstance(code, CodeType) else None
    return None


def _store(code: CodeType, path: str) -> None:
    """Write the bytecode whole or not at all. The kit works without it in a read-only folder."""
    if sys.dont_write_bytecode:
        return
    unfinished = f"{path}-{os.getpid()}"
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(unfinished, "wb") as file:
            marshal.dump(code, file)
        os.replace(unfinished, path)
