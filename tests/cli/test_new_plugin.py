import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import tabletop_rules as tr
from tests.cli.sitting import tabletop
from tests.cli.test_check import RACE
from tests.registry.installing import Site


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def files():
    return sorted(path.as_posix() for path in Path().rglob("*") if path.is_file())


def generated(name, game, monkeypatch):
    """The module of a new plugin, imported but not installed."""
    assert tabletop(f"new-plugin {name} {f'--game {game}' if game else ''}").status == 0
    monkeypatch.syspath_prepend(Path(name, "src").resolve())
    package = f"tabletop_{name.replace('-', '_')}"
    monkeypatch.setitem(sys.modules, package, None)
    del sys.modules[package]
    return __import__(package)


def test_the_directory_is_the_root_of_the_distribution():
    run = tabletop("new-plugin head-start --game llama --directory a/b")
    assert files() == [
        "a/b/README.md",
        "a/b/pyproject.toml",
        "a/b/src/tabletop_head_start/__init__.py",
        "a/b/src/tabletop_head_start/py.typed",
        "a/b/tests/test_conformance.py",
        "a/b/tests/test_rules.py",
    ]
    project = tomllib.loads(Path("a/b/pyproject.toml").read_text())["project"]
    assert project["entry-points"] == {"tabletop_rules": {"head-start": "tabletop_head_start"}}
    assert project["dependencies"] == []
    assert "tabletop play llama --variant head-start" in run.out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "shipped", "handicap"),
    [("llama", ["party", "no-drama"], 6), ("llama-dice", [], 6), ("ouch", ["kids"], -6)],
)
def test_the_house_rule_stacks_with_the_shipped_ones_and_its_own_kind(
    game, shipped, handicap, monkeypatch
):
    plugins = [generated(name, game, monkeypatch) for name in ("one", "two")]
    loaded = tr.load(game, players=2, variants=["one", "two", *shipped], plugins=plugins)
    assert loaded.scores(loaded.start(0)) == (handicap, 0)


def test_a_strangers_game_without_types_gets_a_house_rule_too(tmp_path, monkeypatch):
    Site(tmp_path, monkeypatch).install("acme", RACE)
    game = tr.load(
        "race", players=2, variants=["one"], plugins=[generated("one", "race", monkeypatch)]
    )
    assert game.scores(game.start(0)) == (-3, 0)


def test_without_a_game_it_writes_a_whole_one(monkeypatch):
    game = tr.load("fives", players=3, plugins=[generated("fives", None, monkeypatch)])
    assert len(game.legal_actions(game.start(0))) > 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("Gentle", "lower-case words"),
        ("../up", "lower-case words"),
        ("two--dashes", "lower-case words"),
        ("7-up", "beginning with a letter"),
        ("x" * 41, "at most 40"),
        ("party --game llama", "tabletop-rules has a variant 'party'"),
        ("ouch", "tabletop-rules has a game 'ouch'"),
        ("rules --game llama", "the package tabletop_rules is installed"),
        ("gentle --game lama", "did you mean 'llama'"),
    ],
)
def test_a_bad_name_is_refused_and_nothing_is_written(arguments, words):
    run = tabletop(f"new-plugin {arguments}")
    assert (run.status, [*Path().iterdir()]) == (1, [])
    assert words in run.err


def test_nothing_is_overwritten():
    Path("tests").mkdir()
    Path("tests/test_rules.py").write_text("mine")
    run = tabletop("new-plugin gentle --directory .")
    assert (run.status, files()) == (1, ["tests/test_rules.py"])
    assert "test_rules.py would be overwritten" in run.err
    assert Path("tests/test_rules.py").read_text() == "mine"


def test_other_files_may_be_there():
    Path("LICENSE").write_text("mine")
    assert tabletop("new-plugin gentle --directory .").status == 0
    assert {"LICENSE", "pyproject.toml"} < {*files()}


def test_a_write_that_fails_leaves_nothing_behind():
    Path("tests").write_text("a file where a folder must go")
    run = tabletop("new-plugin gentle --directory .")
    assert (run.status, [*Path().iterdir()]) == (1, [Path("tests")])
    assert "cannot write the plugin" in run.err


@pytest.mark.slow
def test_new_plugins_install_and_pass_their_tests_and_mypy(tmp_path, monkeypatch):
    installed = tmp_path / "installed"
    Site(tmp_path, monkeypatch).install("acme", RACE)
    path = [installed, tmp_path / "fake_acme", os.environ.get("PYTHONPATH", "")]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, map(str, path))))
    monkeypatch.setenv("COLUMNS", "200")

    def run(module, *arguments, where="."):
        command = [sys.executable, "-m", module, *map(str, arguments)]
        done = subprocess.run(command, cwd=where, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return " ".join(done.stdout.split())

    def install(*names):
        offline = ("--no-index", "--no-build-isolation", "--disable-pip-version-check")
        run("pip", "install", *offline, "--target", installed, *[f"./{name}" for name in names])

    run("tabletop_rules", "new-plugin", "fives")
    install("fives")
    games = {"head-start": "llama", "fair-fives": "fives", "fair-race": "race"}
    for name, game in games.items():
        run("tabletop_rules", "new-plugin", name, "--game", game)
    install(*games)
    listed = run("tabletop_rules", "list")
    assert "fives 2 to 4 tabletop-fives" in listed
    assert all(f"{name} {game} tabletop-{name}" in listed for name, game in games.items())
    for name in ("fives", *games):
        assert " passed" in run("pytest", "-q", where=name)
        assert "Success" in run("mypy", "--strict", "--cache-dir", tmp_path / "mypy", where=name)
    stack = ("--variant", "head-start", "--variant", "party", "--variant", "no-drama")
    short = ("--players", "3", "--effort", "0.01")  # its own tests have made the whole search
    assert "passed" in run("tabletop_rules", "check", "llama", *stack, *short)
