"""What a Python player runs before its own code, as its `sitecustomize` module.

The dealer copies this file, and adds the calls that apply to the player. It runs on the player's
Python, so it imports nothing of ours, and nothing that is slow to load.
"""

from __future__ import annotations

import faulthandler
import os
import signal
import sys
from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec, PathFinder

TYPE_CHECKING = False  # Importing it from `typing` would slow every player's start.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_DEEPER_THAN_ANY_SEARCH = 2000  # A search of the whole deck takes a few calls for each card.


def run_the_real_sitecustomize() -> None:
    """Run the module that this one hides. Homebrew's, for one, adds its folder of packages."""
    elsewhere = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    spec = PathFinder.find_spec("sitecustomize", elsewhere)
    if spec and spec.loader:
        module = type(sys)(spec.name)
        module.__file__ = spec.origin
        spec.loader.exec_module(module)


def show_the_stack(at_signal: int) -> None:
    """Write the stack to stderr at a crash, and at this signal if the system has it."""
    faulthandler.enable(all_threads=False)
    if sys.platform != "win32":
        signal.signal(at_signal, _say_if_too_deep)
        faulthandler.register(at_signal, all_threads=False, chain=True)


def _say_if_too_deep(*_: object) -> None:
    """faulthandler shows only 100 frames, which cannot tell a deep search from an endless one."""
    try:
        sys._getframe(_DEEPER_THAN_ANY_SEARCH)
    except ValueError:
        return
    os.write(2, b"(over %d calls deep)\n" % _DEEPER_THAN_ANY_SEARCH)


def name_the_main_thread_if_outlived() -> None:
    """Python names any other thread that raises, and that shows why a live player fell silent."""
    show_traceback = sys.excepthook

    def name_the_thread(*exception: Any) -> None:
        threading = sys.modules.get("threading")
        threads = threading.enumerate() if threading else []
        if sum(not thread.daemon for thread in threads) > 1:
            print("Exception in thread MainThread:", file=sys.stderr)
        show_traceback(*exception)

    sys.excepthook = name_the_thread


def limit_imports(is_allowed: Callable[[str], bool], more_folders: list[str]) -> None:
    """Leave only the player's files, the standard library, and the packages that are allowed."""
    is_site = [folder.endswith(("site-packages", "dist-packages")) for folder in sys.path]
    first_site = is_site.index(True) if any(is_site) else len(sys.path)
    folders = more_folders + sys.path[first_site:]
    del sys.path[first_site:]

    standard: list[Any] = [BuiltinImporter, FrozenImporter, PathFinder]
    added = [finder for finder in sys.meta_path if finder not in standard]
    sys.meta_path[:] = [*standard, _InstalledPackages(is_allowed, folders, added)]


class _InstalledPackages:
    """Finds an allowed module in the folders, or by the finders, that the player no longer has."""

    def __init__(
        self, is_allowed: Callable[[str], bool], folders: list[str], finders: list[Any]
    ) -> None:
        self._is_allowed = is_allowed
        self._folders = folders
        self._finders = finders

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if "." in name or not self._is_allowed(name):
            return None
        spec = PathFinder.find_spec(name, self._folders)
        for finder in self._finders:
            spec = spec or finder.find_spec(name, path, target)
        return spec

    def find_distributions(self, context: Any) -> Any:
        """Let a package look up its own version, as many do when they are imported."""
        return PathFinder.find_distributions(type(context)(name=context.name, path=self._folders))
