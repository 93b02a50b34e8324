"""Every example in the manual and the README runs, and prints what the page shows."""

import os
import site
import subprocess
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
COMMANDS = {"tabletop": "tabletop_rules", "pip": "pip", "pytest": "pytest", "mypy": "mypy"}

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the examples use a POSIX shell")


def run_page(page, folder):
    """Run a page in an environment that sees this one's packages, and keeps its own installs."""
    home, work = folder / "venv", folder / "work"
    venv.create(home, symlinks=True)
    outer = "".join(f"; site.addsitedir({path!r})" for path in site.getsitepackages())
    (next(home.glob("lib/*/site-packages")) / "outer.pth").write_text(f"import site{outer}\n")
    for command, module in COMMANDS.items():
        (home / "bin" / command).write_text(f'#!/bin/sh\nexec python -P -m {module} "$@"\n')
        (home / "bin" / command).chmod(0o755)
    work.mkdir()
    for shipped in ("examples", "benchmarks"):
        (work / shipped).symlink_to(ROOT / shipped)
    environment = os.environ | {
        "PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one backwards
        "PIP_NO_INDEX": "1",
        "COLUMNS": "100",
    }
    runner = [home / "bin" / "python", Path(__file__).with_name("page_runner.py"), page]
    return subprocess.run(runner, cwd=work, env=environment, text=True, capture_output=True)


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_examples_run(page, tmp_path):
    done = run_page(page, tmp_path)
    if done.returncode:
        pytest.fail(done.stdout + done.stderr, pytrace=False)


@pytest.mark.parametrize(
    ("example", "complaint"),
    [
        ("```python\n1 / 0\n```", "ZeroDivisionError"),
        ("```python\nx = 1\n```\n\n```pycon\n>>> x\n2\n```", "the output differs"),
        ("```console\n$ echo one\ntwo\n```", "`echo one` exited with 0"),
        ("% file: a.sh\n```text\nexit 3\n```\n```console\n$ sh a.sh\n```", "exited with 3"),
        ("```bash\ntrue\n```", "nothing runs"),
    ],
)
def test_a_wrong_example_fails(example, complaint, tmp_path):
    (tmp_path / "page.md").write_text(example + "\n")
    done = run_page(tmp_path / "page.md", tmp_path)
    assert done.returncode
    assert complaint in done.stderr
