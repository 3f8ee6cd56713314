"""Players and archives that several test modules use."""

import io
import json
import sys
import tarfile
import tempfile
from functools import cache
from pathlib import Path

import pytest

from dealer.process.sandbox import why_unavailable
from tests.support import execute, in_process, needs_sandbox, write, zipped

SANDBOXES = ["off", pytest.param("on", marks=needs_sandbox)]
AS_IN_CLASS = "--sandbox", "off" if why_unavailable() else "on"

# It has the test's folder on its command line, which is how `running` finds it.
SLEEPER = "[sys.executable, '-c', 'import time; time.sleep(99)', os.getcwd()]"


# One child in the player's group, and one that leaves both the group and its parent.
LEAVES_CHILDREN = f"""
    sleeper = {SLEEPER}
    subprocess.Popen(sleeper)
    if not os.fork():
        subprocess.Popen(sleeper, start_new_session=True)
        os._exit(0)
    os.wait()
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    open("ready", "w").close()
"""


def graded(*arguments, code=0, games=20):
    """The JSON of a short run, whose exit code must be `code`. The dealer is in this process."""
    done = in_process("grade", "--json", "--games", games, "--seed", "test", *arguments)
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def java(package="", setup="", name="Player"):
    return f"""{package and f"package {package};"} import java.io.*; import java.nio.file.*;
    public class {name} {{ public static void main(String[] a) throws Exception {{ {setup};
        var in = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = in.readLine()) != null;)
            if (line.startsWith("hit or")) System.out.println("stand"); }} }}"""


_JAVA_CLASSES = """package org;
public class Mind {}
class Recursive { static void f() { f(); } public static void main(String[] a) { f(); } }
class Hoarder { public static void main(String[] a) { var keep = new long[14_000_000]; } }
class Forgetful { public static void main(String[] a) {
    while (true) try (var in = new java.util.Scanner(System.in)) {
        if (in.nextLine().startsWith("hit or")) System.out.println("stand");
    }
}}"""


@cache
def _compiled():
    with tempfile.TemporaryDirectory() as folder:
        source = write(Path(folder, "Mind.java"), _JAVA_CLASSES)
        execute("javac", "-J-XX:TieredStopAtLevel=1", source, check=True)
        return {f"org/{file.name}": file.read_bytes() for file in Path(folder).glob("*.class")}


def jar(main):
    """A jar of the classes above, which starts `main`. They are compiled once, as javac is slow."""
    return zipped({**_compiled(), "META-INF/MANIFEST.MF": f"Main-Class: org.{main}\n"})


def spy(attempts):
    """A player that dies at once, naming the attempts that succeeded."""
    return f"""import glob, os, socket, sys
done = []
for name, attempt in {attempts!r}.items():
    try:
        if eval(attempt): done.append(name)
    except Exception:
        pass
sys.exit("did: " + " ".join(done))
"""


def tarred(files, form=tarfile.PAX_FORMAT, mode="w:gz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode, format=form) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            if content is None:
                info.type = tarfile.SYMTYPE
                info.linkname = "../secret"
            info.size = len(content or b"")
            archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


def dealer_after(change):
    """The start of a command line for a dealer in which some Python has run first."""
    return sys.executable, "-c", f"{change}\nfrom dealer.__main__ import main; main()"


def impatient_dealer():
    """A dealer that gives a player 3 seconds to start, so that a test need not wait for 30."""
    return dealer_after("from dealer.seats import timed_lines; timed_lines.START_SECONDS = 3")
