"""Players and archives that several test modules use."""

import io
import sys
import tarfile

import pytest

from tests.support import needs_sandbox

SANDBOXES = ["off", pytest.param("on", marks=needs_sandbox)]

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
                info.type, info.linkname = tarfile.SYMTYPE, "../secret"
            info.size = len(content or b"")
            archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


def dealer_after(change):
    """The start of a command line for a dealer in which some Python has run first."""
    return sys.executable, "-c", f"{change}\nfrom dealer.__main__ import main; main()"


def impatient_dealer():
    """A dealer that gives a player 3 seconds to start, so that a test need not wait for 30."""
    return dealer_after("from dealer.seats import lines; lines.START_SECONDS = 3")
