"""Evaluates expressions in a process of its own, with or without the accelerator."""

import faulthandler
import json
import os
import re
import secrets
import subprocess
import sys
import traceback
import warnings
from pathlib import Path

import attrs

import tabletop_rules as tr
from tabletop_rules._speed.accelerator import STATUS
from tabletop_rules.engine.trail import Trail
from tests.speed import vocabulary

ROOT = Path(__file__).parents[2]
_PATIENCE = 120  # seconds, after which an expression counts as endless


def described(value):
    """All of a value, with what equality and `repr` leave out."""
    kind = type(value).__name__
    if isinstance(value, tuple | list):
        return [kind, *map(described, value), *described_shares(value)]
    if isinstance(value, tr.Chance):
        return [value._seed, described(value._used), repr(value._script)]
    if isinstance(value, tr.Card):
        return f"{value!r} {getattr(value, 'note', '')}"
    if isinstance(value, Trail):
        known = (value.learnt() or {}).items()
        return [value.link.seats, *[described([bit, *each.rows.items()]) for bit, each in known]]
    if attrs.has(type(value)) and not isinstance(value, tr.Game):
        return [kind, *[described(getattr(value, f.name)) for f in attrs.fields(type(value))]]
    return f"{kind} {tr.errors.quote(value)}"


def described_shares(marks):
    return [described(marks.shares)] if hasattr(marks, "shares") else []


def outcome(expression):
    """The result, or the error with those frames of its traceback that are a plugin's."""
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            found = described(eval(expression, vars(vocabulary)))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [f for f in frames if re.search(r"vocabulary|<string>|plugins", f.filename)]
        found = ["raised", type(error).__name__, str(error), [(f.name, f.lineno) for f in ours]]
    return re.sub(r"0x[0-9a-f]+\.*", "", json.dumps(found))


def python(*arguments, pure, **options):
    environment = os.environ | {"TABLETOP_PURE_PYTHON": str(int(pure)), "PYTHONHASHSEED": "0"}
    command = [sys.executable, "-X", "faulthandler", *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=ROOT, env=environment, **pipes, **options)


class Interpreter:
    def __init__(self, *, pure):
        self.process = python("-m", "tests.speed.interpreter", pure=pure)
        self.status = self.process.stdout.readline().strip()

    def ask(self, expression):
        print(json.dumps(expression), file=self.process.stdin, flush=True)

    def answer(self):
        line = self.process.stdout.readline()
        assert line, f"the interpreter has crashed, with the code {self.process.wait()}"
        return json.loads(line)


if __name__ == "__main__":
    secrets.randbits = lambda count: 2**count - 1  # the seed of whoever gives none
    print(STATUS, flush=True)
    for line in sys.stdin:
        faulthandler.dump_traceback_later(_PATIENCE, exit=True)
        print(outcome(json.loads(line)), flush=True)
        faulthandler.cancel_dump_traceback_later()
