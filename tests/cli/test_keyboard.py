"""What the keyboard does on Windows, against a mock of its console."""

import ctypes
import sys
from types import SimpleNamespace

from rich.console import Console

from tabletop_rules.cli.playing.keyboard import Keyboard


def test_on_windows_a_typed_move_is_taken_out_of_the_consoles_history(monkeypatch):
    history = {"python.exe": [], "cmd.exe": ["dir"]}

    def typed(prompt):
        history["python.exe"].append("bid 7")
        return "bid 7"

    def file_name(module, buffer, size):
        buffer.value = r"C:\Python\python.exe"

    kernel = SimpleNamespace(
        GetModuleFileNameW=file_name,
        ExpungeConsoleCommandHistoryW=lambda program: history[program].clear(),
    )
    console = Console()
    with monkeypatch.context() as windows:
        windows.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
        windows.setattr(sys, "platform", "win32")
        windows.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))
        windows.setattr("builtins.input", typed)
        line = Keyboard(console).ask("> ")
    assert (line, history) == ("bid 7", {"python.exe": [], "cmd.exe": ["dir"]})
