import subprocess
import sys

import pytest


def output_of(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout


def test_the_library_imports_no_learning_library():
    code = """
import sys, tabletop_rules, tabletop_rules.adapters
tabletop_rules.load("llama", players=2)
print({"numpy", "gymnasium", "pettingzoo", "pyspiel", "open_spiel"} & set(sys.modules))
"""
    assert output_of(code) == "set()\n"


@pytest.mark.parametrize(
    ("module", "extra"),
    [
        ("adapters.pettingzoo", "pettingzoo"),
        ("adapters.open_spiel", "openspiel"),
        ("adapters.tensors", "pettingzoo"),
        ("adapters.gymnasium", "gymnasium"),
        ("learning", "learning"),
    ],
)
def test_a_missing_library_says_what_to_install(module, extra):
    code = f"""
import sys, tabletop_rules
sys.modules.update(numpy=None, pettingzoo=None, pyspiel=None, gymnasium=None)
try:
    import tabletop_rules.{module}
except ImportError as error:
    print(isinstance(error, tabletop_rules.TabletopError), error)
"""
    output = output_of(code)
    assert output.startswith("True")
    assert f'pip install ".[{extra}]"' in output
