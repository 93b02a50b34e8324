"""Reading a record's file, and replacing it so that the old one or the new one is always whole."""

import contextlib
import os
import stat
import sys
from typing import TypeAlias

from tabletop_rules.errors import RecordError, quote

FilePath: TypeAlias = str | os.PathLike[str]


def read(path: FilePath, most: int) -> bytes:
    """The first ``most`` bytes of a file."""
    name = _name(path)
    try:
        with open(name, "rb") as file:
            return file.read(most)
    except (OSError, ValueError) as error:
        raise RecordError(f"cannot read {name}: {_cause(error)}") from error


def write(path: FilePath, data: bytes) -> None:
    """Give a file this content in one step. Only its owner can read a new one."""
    name = _name(path)
    try:
        _replace(os.path.realpath(name), data)
    except (OSError, ValueError) as error:
        raise RecordError(f"cannot save to {name}: {_cause(error)}") from error


def _replace(target: str, data: bytes) -> None:
    import tempfile

    mode, folder = _mode(target), os.path.dirname(target)
    handle, draft = tempfile.mkstemp(dir=folder, prefix=".tabletop-", suffix=".tmp")
    try:
        with open(handle, "wb") as file:
            file.write(data)
            file.flush()
            _sync(handle)
        if mode is not None:
            os.chmod(draft, mode)
        os.replace(draft, target)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(draft)
        raise
    # This makes the new name outlast a power cut. Windows and some file systems cannot do it.
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            _sync(handle)
        finally:
            os.close(handle)


def _sync(handle: int) -> None:
    if sys.platform == "darwin":  # where fsync leaves the data in the drive's own cache
        import fcntl

        with contextlib.suppress(OSError):  # some file systems cannot do it
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)


def _mode(target: str) -> int | None:
    """The permissions of the file to be replaced. A rename would replace a device too."""
    try:
        mode = os.stat(target).st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise OSError("it is not an ordinary file")
    if not mode & stat.S_IWUSR:
        raise OSError("it is read-only")
    return stat.S_IMODE(mode)


def _name(path: object) -> str:
    if not isinstance(path, str | os.PathLike):
        raise RecordError(f"expected the path of a file, not {quote(path)}")
    return os.fsdecode(path)


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
