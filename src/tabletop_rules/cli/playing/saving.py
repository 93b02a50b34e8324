"""Keeping a match: the file that follows it move by move, and one for an emergency."""

import os
import tempfile
from contextlib import suppress

from tabletop_rules.cli.arguments import terminal
from tabletop_rules.errors import RecordError
from tabletop_rules.records import files
from tabletop_rules.records.match import Match
from tabletop_rules.records.record import MOST_BYTES


class Autosave:
    """Saves a match again and again, and never over what something else has written."""

    def __init__(self, path: str, *, replace: bool) -> None:
        self.path = path
        self.saved: Match | None = None
        found = self._content()
        if found and not replace:
            raise RecordError(
                f"{path} already exists: continue it with --resume {path}, choose another file, "
                "or add --overwrite"
            )
        self._ours = {found}

    def keep(self, match: Match) -> None:
        """Save the match, unless it is the one last saved."""
        if match is self.saved:
            return
        found, data = self._content(), match.dumps().encode()
        if found and found not in self._ours:
            raise RecordError(f"cannot save to {self.path}: something else has written to it")
        # Both, since Ctrl-C may come at any point of the writing.
        self._ours = {found, data}
        files.write(self.path, data)
        self.saved = match

    def keep_or_warn(self, match: Match) -> None:
        """A full disk is no reason to end a game: the next move tries again."""
        try:
            self.keep(match)
        except RecordError as error:
            terminal(stderr=True).print(f"warning: {error}", style="yellow", soft_wrap=True)

    def _content(self) -> bytes:
        return files.read(self.path, MOST_BYTES + 1) if os.path.isfile(self.path) else b""


def rescued(match: Match) -> str:
    """Where a match that would otherwise be lost has been saved."""
    path = None
    try:
        handle, path = tempfile.mkstemp(prefix="tabletop-", suffix=".json")
        os.close(handle)
        match.save(path)
    except (OSError, RecordError) as error:
        if path:
            with suppress(OSError):
                os.unlink(path)
        return f"no file ({error})"
    return path
