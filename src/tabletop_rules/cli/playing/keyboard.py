"""The people at the terminal: reading what they type, and keeping them from each other's cards."""

import contextlib
import ntpath
import sys

from rich.console import Console

_ERASE_SCROLLBACK = "\x1b[3J"
_TALLER_THAN_A_SCREEN = 200
_LONGEST_PATH = 32_768


class Keyboard:
    """Standard input, whether a person types it or a pipe brings it."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self.is_attended = sys.stdin is not None and sys.stdin.isatty()
        if self.is_attended and sys.platform != "win32":
            with contextlib.suppress(ImportError):
                import readline

                # The up arrow would show one player another's secret move.
                readline.set_auto_history(False)

    def ask(self, prompt: str) -> str:
        """The next line. Raises ``EOFError`` when there is none."""
        if sys.stdin is None:
            raise EOFError
        line = input(prompt).strip()
        if self.is_attended:
            _forget_typed_lines()
        else:
            self._console.print(line, soft_wrap=True)
        return line

    def pause(self, prompt: str) -> None:
        """Wait for Enter. A pipe has nobody to wait for, and all its lines are moves."""
        if self.is_attended:
            input(prompt)

    def wipe(self) -> None:
        """Take all that was shown off the screen, and out of the reach of the scroll bar."""
        if self._console.is_terminal and not self._console.is_dumb_terminal:
            self._console.clear()
            if not self._console.legacy_windows:
                print(end=_ERASE_SCROLLBACK, flush=True)
        else:
            self._console.line(_TALLER_THAN_A_SCREEN if self.is_attended else 1)


def _forget_typed_lines() -> None:
    """A Windows console keeps its own history for the up arrow, under the program's file name."""
    if sys.platform == "win32":
        import ctypes

        kernel, path = ctypes.windll.kernel32, ctypes.create_unicode_buffer(_LONGEST_PATH)
        # Not sys.executable, which in a virtual environment is only a launcher.
        kernel.GetModuleFileNameW(None, path, _LONGEST_PATH)
        kernel.ExpungeConsoleCommandHistoryW(ntpath.basename(path.value))
