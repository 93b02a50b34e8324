"""Runs the examples of one Markdown page, in the current folder: `python page_runner.py PAGE`.

`python` blocks run in one namespace, and `pycon` blocks are doctests in it. In a `console` block
each `$ command` must exit 0 and match the output shown, if any. `...` matches anything.
`% file: path` above a fence writes the block to that file, and `% skip: reason` leaves it out.
The README spells these two as HTML comments.
"""

import doctest
import importlib
import linecache
import os
import re
import subprocess
import sys
import types
from pathlib import Path

FENCE = re.compile(
    r"(?:^(?:%|<!--) (?P<mark>file|skip): (?P<about>.*?)(?: -->)?\n+)?"
    r"^(?P<ticks>`{3,})(?P<language>.*)\n(?P<body>(?:.*\n)*?)(?P=ticks)$",
    re.MULTILINE,
)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
NOT_RUN = re.compile(r"text|json|toml|csv|\{.*")


def run_python(body, where, namespace):
    linecache.cache[where] = (len(body), None, body.splitlines(keepends=True), where)
    exec(compile(body, where, "exec"), namespace)


def run_doctest(body, where, namespace):
    test = doctest.DocTestParser().get_doctest(body, namespace, where, where, 0)
    test.globs = namespace
    if doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed:
        sys.exit(f"{where}: the output differs")


def run_console(body, where, namespace):
    for session in re.split(r"^\$ ", body.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        command, _, shown = session.partition("\n")
        if re.fullmatch(r"cd \S+", command):
            os.chdir(command.split()[1])
            continue
        done = subprocess.run(
            command, shell=True, text=True, stdin=subprocess.DEVNULL, capture_output=True
        )
        output = done.stdout + done.stderr
        matches = doctest.OutputChecker().check_output(shown.strip(), output.strip(), FLAGS)
        if done.returncode or (shown.strip() and not matches):
            sys.exit(f"{where}: `{command}` exited with {done.returncode} and printed\n{output}")
    importlib.invalidate_caches()


RUNNERS = {"python": run_python, "pycon": run_doctest, "console": run_console}


def run(page):
    text = page.read_text(encoding="utf-8")
    sys.path[0] = str(Path.cwd())
    script = sys.modules["__main__"] = types.ModuleType("__main__")
    for block in FENCE.finditer(text):
        language, line = block["language"].strip(), text.count("\n", 0, block.start()) + 1
        if block["mark"] == "file":
            Path(block["about"]).parent.mkdir(parents=True, exist_ok=True)
            Path(block["about"]).write_text(block["body"], encoding="utf-8")
            importlib.invalidate_caches()
        elif not block["mark"] and not NOT_RUN.fullmatch(language):
            if language not in RUNNERS:
                sys.exit(f"{page.name}:{line}: nothing runs a block marked {language!r}")
            RUNNERS[language](block["body"], f"{page.name}:{line}", vars(script))


if __name__ == "__main__":
    this_module = sys.modules["__main__"]
    run(Path(sys.argv[1]))
