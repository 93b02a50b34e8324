"""Runs `tabletop play` and `replay`: here with piped input, or as a process on a terminal."""

import io
import os
import re
import select
import signal
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

import attrs
import pytest

import tabletop_rules as tr
from tabletop_rules.cli import main
from tests.records.bidding import Bidding

_PASSED_ON = ("PYTHONPATH", "TABLETOP_PURE_PYTHON", "LD_PRELOAD", "ASAN_OPTIONS", "PYTHONMALLOC")
_PATIENCE = 60


class Run(NamedTuple):
    status: int
    out: str
    err: str


class Typist(io.StringIO):
    """Input whose lines may also be functions, which are called when their turn comes."""

    def __init__(self, lines):
        super().__init__()
        self._lines = iter(lines)

    def readline(self):
        for line in self._lines:
            if not callable(line):
                return f"{line}\n"
            line()
        return ""


def tabletop(command, *lines):
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.multiple(sys, argv=["tabletop", *command.split()], stdin=Typist(lines)),
        mock.patch.dict(os.environ, COLUMNS="80", FORCE_COLOR="", TTY_COMPATIBLE="0"),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as stopped,
    ):
        main()
    return Run(stopped.value.code, out.getvalue(), err.getvalue())


class Terminal:
    def __init__(self, process, handle):
        self.process, self._handle, self._unread = process, handle, ""

    def until(self, text):
        """What is written up to and with this text."""
        while text not in self._unread:
            assert select.select([self._handle], [], [], _PATIENCE)[0], self._unread
            self._unread += os.read(self._handle, 65536).decode()
        before, _, self._unread = self._unread.partition(text)
        return before + text

    def type(self, line=""):
        os.write(self._handle, f"{line}\n".encode())

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        # readline holds a signal that comes just as it prints its prompt until the next key.
        self.type()


@contextmanager
def terminal(command):
    ours, theirs = pytest.importorskip("pty").openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "tabletop_rules", *command.split()],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        # A shell starts its background jobs, as a test run may be, with SIGINT ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        env={"TERM": "xterm-256color"} | {k: v for k, v in os.environ.items() if k in _PASSED_ON},
    )
    os.close(theirs)
    try:
        yield Terminal(process, ours)
    finally:
        process.kill()
        process.wait()
        os.close(ours)


def uncoloured(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


@attrs.frozen
class Tally(tr.State):
    total: int = tr.public(0)


class Awkward(tr.Rules[Tally]):
    """Its moves are spelt like a choice from the menu and like a command, and it gives hints."""

    name = "awkward"
    player_counts = (1,)

    def empty_table(self):
        return Tally()

    def legal_actions(self, state):
        return [tr.Action("2"), tr.Action("undo")]

    @tr.action("2")
    def two(self, state):
        return state.evolve(total=state.total + 2)

    @tr.action("undo")
    def ten(self, state):
        return state.evolve(total=state.total + 10)

    def scores(self, state):
        return (state.total,) * self.players

    def hints(self, view):
        return [f"[bold]Seat {view.seat}: aim high."]


@attrs.frozen
class Whispered(tr.Event):
    seat: tr.Seat
    word: str | None = tr.private()


class Whisper(Awkward):
    """Nothing in its state is secret, but each move tells the next seat something."""

    name = "whisper"
    player_counts = (2,)
    events = (Whispered,)

    def end_turn(self, state, verb):
        return state.evolve(turn=1 - state.turn).emit(Whispered, 1 - state.turn, "psst")


ASKED = []


def _spy(game, view, random):
    ASKED.append((view, random.getstate()))
    return view.legal_actions[0]


@tr.hookimpl
def tabletop_games():
    return [Bidding, Awkward, Whisper]


@tr.hookimpl
def tabletop_bots():
    return [
        tr.Bot("spy", _spy),
        tr.Bot("crash", lambda game, view, random: 1 / 0),
        tr.Bot("cheat", lambda game, view, random: "bid 99"),
    ]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder, which also takes temporary files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return tmp_path


@pytest.fixture
def strangers(tmp_path_factory, monkeypatch):
    """Installs this module as a stranger's plugin."""
    info = tmp_path_factory.mktemp("site") / "strangers-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: strangers\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[tabletop_rules]\nstrangers = {__name__}\n")
    monkeypatch.syspath_prepend(info.parent)
