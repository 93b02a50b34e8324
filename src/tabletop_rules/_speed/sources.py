"""What the build and the import both know. The build runs this file alone, outside the package."""

import os
import zlib
from typing import Final

SWITCH: Final = "TABLETOP_PURE_PYTHON"
FOLDER: Final = os.path.join(os.path.dirname(__file__), "c")


def is_switched_off() -> bool:
    """Whether the environment asks for pure Python."""
    return os.environ.get(SWITCH, "") not in ("", "0")


def checksum() -> str:
    """A number that changes with the C sources, so that a stale editable install shows."""
    total = 0
    for name in sorted(os.listdir(FOLDER)):
        if name.endswith((".c", ".h")) and not name.startswith("."):
            with open(os.path.join(FOLDER, name), "rb") as source:
                total = zlib.crc32(source.read(), total)
    return str(total)
