"""The file that follows a game move by move."""

import os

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

    def _content(self) -> bytes:
        return files.read(self.path, MOST_BYTES + 1) if os.path.isfile(self.path) else b""
