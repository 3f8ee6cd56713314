"""The `__main__` of slackjack.pyz. It must parse on any Python, to say that one is too old."""

import os
import sys
import zlib

if sys.version_info < (3, 10):  # noqa: UP036
    version = ".".join(map(str, sys.version_info[:2]))
    sys.exit("Slackjack needs Python 3.10 or newer, and this is " + version + ".")

kit = os.path.dirname(__file__)
if os.path.isfile(kit):  # Some students unpack it.
    with open(kit, "rb") as file:
        content = file.read()
    checksum = format(zlib.crc32(content[:-8]), "08x")
    if checksum.encode() != content[-8:]:
        sys.stderr.write("Error: " + os.path.basename(kit) + " is damaged. Download it again.\n")
        sys.exit(2)
    del content

    import kit_importer  # type: ignore[import-not-found]

    kit_importer.install(kit, checksum)

from dealer.__main__ import main  # noqa: E402

main()
