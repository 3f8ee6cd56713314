"""What a Java file declares. Its own name is no guide: downloads rename files."""

import re
from dataclasses import dataclass
from pathlib import Path

from dealer.programs.source import original_name
from protocol.text import decode_file

# An unclosed one runs to the end of its line or file, so that no text is scanned twice.
_COMMENT_OR_STRING = re.compile(
    r'//[^\n\r]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?',
    re.DOTALL,
)
_LANDMARK = re.compile(
    r"[{}]|\bpublic\b"
    r"|\bpackage\s+(?P<package>[\w$]{1,200}(?:\.[\w$]{1,200}){0,30})\s*;"
    r"|\b(?:class|interface|enum|record)\s+(?P<type>[\w$]{1,200})"
    r"|(?P<main>\bvoid\s+main\s*\()"
)


@dataclass(frozen=True)
class JavaSource:
    path: Path
    text: str
    package: str
    public_class: str | None
    main_class: str | None
    """With its package. None if the file has no main method."""

    @classmethod
    def read(cls, path: Path) -> "JavaSource":
        text = decode_file(path.read_bytes())
        package, public_class, main_class = "", None, None
        depth, public, outermost = 0, False, _stem(path)
        for mark in _LANDMARK.finditer(_COMMENT_OR_STRING.sub(" ", text)):
            if mark[0] in "{}":
                depth += 1 if mark[0] == "{" else -1
            elif mark["main"] and (not main_class or outermost == public_class):
                main_class = f"{package}.{outermost}".lstrip(".")
            elif depth == 0 and mark["type"]:
                outermost = mark["type"]
                public_class = public_class or (outermost if public else None)
                public = False
            elif depth == 0:
                package = mark["package"] or package
                public = mark[0] == "public"
        return cls(path, text, package, public_class, main_class)

    @property
    def package_folder(self) -> Path:
        return Path(*self.package.split("."))

    @property
    def is_well_named(self) -> bool:
        return self.path.name == self._proper_name

    def copy_into(self, root: Path) -> Path:
        """Write it as UTF-8, under the folder and the name that javac insists on."""
        copy = root / self.package_folder / self._proper_name
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(self.text.encode())
        return copy

    @property
    def _proper_name(self) -> str:
        return f"{self.public_class or _stem(self.path)}.java"


def _stem(path: Path) -> str:
    return Path(original_name(path.name)).stem
