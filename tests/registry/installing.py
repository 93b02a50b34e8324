"""Installs a plugin for one test, as a dist-info folder and a module on ``sys.path``."""

import sys
from textwrap import dedent


def offering(name, *, penalty=5):
    """The source of a plugin whose variant of llama gives every card one penalty."""
    return f"""
        @tr.hookimpl
        def tabletop_variants():
            flat = tr.replace(LlamaRules.card_penalty, lambda rules, card: {penalty})
            return [tr.Variant({name!r}, game="llama", summary="A [flat] rate.", changes=[flat])]
    """


class Site:
    def __init__(self, folder, monkeypatch):
        self._folder, self._monkeypatch = folder, monkeypatch

    def install(self, distribution, *sources, entry_points=None):
        """Install a module with these sources, and return its name."""
        module = f"fake_{distribution.lower().replace('-', '_')}"
        info = self._folder / module / f"{distribution.replace('-', '_')}-1.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(
            f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1.0\n"
        )
        points = (entry_points or "extra = {module}").format(module=module)
        (info / "entry_points.txt").write_text(f"[tabletop_rules]\n{points}\n")
        imports = "import tabletop_rules as tr\nfrom tabletop_llama import LlamaRules\n"
        (info.parent / f"{module}.py").write_text(imports + "\n".join(map(dedent, sources)))
        self._monkeypatch.syspath_prepend(info.parent)
        # Setting it first makes the end of the test take the module out again.
        self._monkeypatch.setitem(sys.modules, module, None)
        del sys.modules[module]
        return module
