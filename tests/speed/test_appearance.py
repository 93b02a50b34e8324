"""A function with a twin in C still looks like the Python function, and the switch works."""

import copy
import inspect
import pickle
import pydoc
import re
import shutil
import subprocess
import sys
import weakref
from pathlib import Path
from unittest import mock

import pytest

import tabletop_rules as tr
from tabletop_rules._speed import sources
from tests.speed.interpreter import ROOT, python
from tests.speed.vocabulary import CARDS, a, toy

FUNCTIONS = [tr.put, tr.Game.apply, tr.Pile.add, tr.State.emit, tr.Rules.move_cards]


def printed(code, *, pure):
    with python("-c", code, pure=pure, stderr=subprocess.STDOUT) as process:
        return process.communicate()[0].strip()


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_function_has_its_source_its_docstring_and_its_name(function):
    assert inspect.isfunction(function)
    assert f"def {function.__name__}(" in inspect.getsource(function)
    assert inspect.getdoc(function).splitlines()[0] in pydoc.render_doc(function)
    assert repr(function).startswith(f"<function {function.__qualname__} ")
    assert pickle.loads(pickle.dumps(function)) is copy.deepcopy(function) is function


def test_a_method_is_bound_as_any_other():
    game = toy()
    assert [*inspect.signature(game.view).parameters] == ["state", "seat"]
    assert weakref.WeakMethod(game.view)() == game.view
    assert pickle.loads(pickle.dumps(tr.Pile(CARDS).take))(1)[0] == tr.Pile([a])
    with pytest.raises(TypeError, match="seat"):
        mock.create_autospec(tr.Game, instance=True).view(None)


def test_a_pickle_is_the_same_both_ways(accelerator):
    code = """import pickle, tabletop_rules as tr
game = tr.load("llama", players=2, variants=["party"])
state = game.apply(game.start(7), "draw")
print(pickle.dumps([game, state, tr.put, game.apply]), pickle.dumps(game.view(state, 0)))"""
    assert printed(code, pure=True) == printed(code, pure=False) != ""


def test_a_patched_operator_is_used():
    code = """import tabletop_rules as tr
before = len(tr.Pile())
tr.Pile.__mro__[1].__len__ = lambda self: 5
print(before, len(tr.Pile()), len(tr.Hand()))"""
    assert printed(code, pure=False) == "0 5 5"


def test_the_version_says_which_is_in_use(accelerator):
    code = "import sys; sys.argv[1:] = ['--version']; from tabletop_rules.cli import main; main()"
    assert printed(code, pure=False).endswith("(with the C accelerator)")
    assert printed(code, pure=True).endswith("(pure Python: TABLETOP_PURE_PYTHON is set)")


def test_a_second_copy_of_the_library_goes_without_it_and_both_play(accelerator):
    code = """import sys, tabletop_rules as first
game = first.load("llama", players=2)
for name in [name for name in sys.modules if name.startswith("tabletop")]:
    del sys.modules[name]
import tabletop_rules as second
hands = [each.start(7).hands for each in (game, second.load("llama", players=2))]
print(str(hands[0]) == str(hands[1]), second._speed.accelerator.STATUS)"""
    assert printed(code, pure=False).startswith("True pure Python: another copy")


def test_a_build_from_other_sources_is_not_used(accelerator, tmp_path):
    shutil.copytree(Path(tr.__file__).parent, tmp_path / "tabletop_rules")
    (tmp_path / "tabletop_rules/_speed/c").mkdir(exist_ok=True)
    (tmp_path / "tabletop_rules/_speed/c/later.h").write_text("/* new */")
    command = [sys.executable, "-m", "tabletop_rules", "--version"]
    assert "out of date" in subprocess.check_output(command, cwd=tmp_path, text=True)


@pytest.mark.parametrize(
    ("file", "old", "new", "fault"),
    [
        ("rules/views.py", "    seat: int | None\n", "{old}{new}", "does not set View._extra"),
        ("components/chance.py", "    _seed: str\n", "{old}{new}", "does not set Chance._extra"),
        ("components/piles.py", "    _known: Known", "{new}{old}", "does not set Hand._extra"),
        ("components/chance.py", "_used", "_spent", "cannot use Chance._used"),
    ],
)
def test_a_class_whose_fields_have_changed_is_left_to_python(
    accelerator, tmp_path, file, old, new, fault
):
    changed = shutil.copytree(Path(tr.__file__).parent, tmp_path / "tabletop_rules") / file
    field = "    _extra: int = attrs.field(init=False, eq=False, repr=False)\n"
    changed.write_text(changed.read_text().replace(old, new.format(old=old, new=field)))
    code = """import sys, tabletop_rules as tr, tabletop_rules.cli
game = tr.load("llama", players=3)
print(game.view(game.start(7), 0).table.hands[0])
sys.argv[1:] = ["--version"]
tr.cli.main()"""
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert said.startswith("1 1 3 5 5 6\n")
    assert f"(pure Python: the C accelerator does not fit the Python code: it {fault})" in said


def test_each_twin_in_c_has_a_marked_function():
    listed = re.findall(r'^    \{"([\w.]+)", ', Path(sources.FOLDER, "module.c").read_text(), re.M)
    texts = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "src").rglob("*.py"))
    marked = re.findall(r"@(?:accelerated|compiled\(.*\))\n *def (\w+)", texts)
    assert sorted(name.rpartition(".")[2] for name in listed) == sorted(marked) != []


def test_clearing_a_cached_rule_clears_all_of_it():
    spelt = toy().rules.spelt
    first = spelt(a)
    assert spelt(a) is first
    spelt.cache_clear()
    assert spelt(a) is not first


def test_play_goes_on_after_the_introductions_are_reloaded():
    code = """import importlib, tabletop_rules as tr
importlib.reload(tr.engine.acceleration)
print(tr.load("llama", players=3).start(7).hands[0])"""
    assert printed(code, pure=False) == "1 1 3 5 5 6"
