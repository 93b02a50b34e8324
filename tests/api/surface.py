"""The public surface, read from the code: `python -m tests.api.surface` promises all of it.

It maps each public name to its parameters, or to `None` if it is not called. A parameter is
`[name, kind]`, with the `repr` of its default as a third entry if it has one.
"""

import enum
import importlib
import inspect
import json
import sys
from pathlib import Path

import attrs
import typer.main

import tabletop_rules as tr
from tabletop_rules.cli import application
from tabletop_rules.rules.decorators import Rule

PROMISED = Path(__file__).with_name("promised.json")
MODULES = [
    "tabletop_rules",
    "tabletop_rules.hosting",
    "tabletop_rules.simulation",
    "tabletop_rules.testing",
    "tabletop_rules.testing.strategies",
    "tabletop_rules.adapters.tensors",
    "tabletop_rules.adapters.pettingzoo",
    "tabletop_rules.adapters.gymnasium",
    "tabletop_rules.adapters.open_spiel",
    "tabletop_llama",
    "tabletop_llama.events",
    "tabletop_llama_dice",
    "tabletop_llama_dice.events",
    "tabletop_llama_no_drama",
    "tabletop_llama_party",
    "tabletop_ouch",
    "tabletop_ouch.events",
    "tabletop_ouch_kids",
]
# Only the library makes these, so their constructors are no promise.
MADE_FOR_YOU = {
    *("Game", "View", "Step", "Match", "Catalog", "Offer", "BrokenPlugin", "Report", "Comparison"),
    *("Difference", "Length", "Standing", "TabletopEnv", "TabletopGame", "TabletopState"),
    *("Frame", "Player", "Update", "TabletopParallelEnv", "Estimate", "Sweep", "Tournament"),
    "Spot",
}


def parameters(function):
    listed = []
    for each in inspect.signature(function).parameters.values():
        plain = isinstance(each.default, int | float | str | tuple | enum.Enum | None)
        default = [] if each.default is each.empty else [repr(each.default) if plain else "..."]
        if not each.name.startswith("_"):
            listed.append([each.name, each.kind.name.lower(), *default])
    return listed


def members(cls):
    """What a class has from our own code, inherited or not."""
    found = {}
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("tabletop_"):
            found |= dict.fromkeys(inspect.get_annotations(base)) | dict(vars(base))
    for name, value in found.items():
        value = value._function if isinstance(value, Rule) else getattr(value, "__func__", value)
        if not name.startswith("_"):
            yield name, parameters(value) if inspect.isfunction(value) else None


def of_module(module):
    defined = [n for n, v in vars(module).items() if getattr(v, "__module__", 0) == module.__name__]
    for name in getattr(module, "__all__", defined):
        value, path = getattr(module, name), f"{module.__name__}.{name}"
        if not isinstance(value, type):
            yield path, parameters(value) if inspect.isfunction(value) else None
            continue
        built = (attrs.has(value) or name == "Encoder") and name not in MADE_FOR_YOU
        yield path, parameters(value.__init__)[1:] if built else None
        yield from [(f"{path}.{member}", signature) for member, signature in members(value)]


def of_command_line():
    for name, command in typer.main.get_command(application()).commands.items():
        listed = []
        for each in command.params:
            kind = "keyword_only" if each.param_type_name == "option" else "positional_only"
            listed.append([each.opts[0], kind, *([] if each.required else [repr(each.default)])])
        yield f"tabletop {name}", listed


def of_games():
    ours = [offer for offer in tr.catalog().offers if offer.distribution == "tabletop-rules"]
    for offer in ours:
        title = " ".join(filter(None, [offer.kind, offer.game, offer.name]))
        yield f"{title}, revision {offer.revision}", None
        if offer.kind != "bot":
            variants = [offer.name] if offer.game else []
            game = tr.load(offer.game or offer.name, players=2, variants=variants)
            options = [[name, "keyword_only", repr(value)] for name, value in game.options.items()]
            yield f"{title} options", options
            yield f"{title} action ids", [[str(each), "id"] for each in game.actions]
            for each in (*offer.item.events, *offer.item.decisions):
                yield f"{title} kind {each.kind}", None


def surface():
    """The surface, and the modules that are left out of it for want of an extra."""
    found, missing = dict([*of_command_line(), *of_games()]), []
    for name in MODULES:
        try:
            found |= dict(of_module(importlib.import_module(name)))
        except ModuleNotFoundError as error:
            if not isinstance(error, tr.TabletopError):
                raise
            missing.append(name)
    return found, missing


def breaks(old, new):
    """What a caller who relied on the old parameters could no longer do."""
    if old is None:
        return
    if new is None:
        yield "it can no longer be called"
        return
    for at, (name, kind, *default) in enumerate(old):
        if kind == "keyword_only":
            fits = [p for p in new if p[0] == name and p[1] in (kind, "positional_or_keyword")]
        elif kind == "positional_only":
            fits = [p for p in new[at : at + 1] if p[1].startswith("positional")]
        elif kind.startswith("var_"):
            fits = [p for p in new if p[1] == kind]
        else:
            fits = [p for p in new[at : at + 1] if p[:2] == [name, kind]]
        if not fits:
            yield f"{name} has gone or moved"
        elif default and fits[0][2:] != default:
            yield f"{name} has another default"
    if len(_required(new)) > len(_required(old)):
        yield "it requires more than it did"


def _required(listed):
    return [p for p in listed if len(p) == 2 and not p[1].startswith("var_")]


def broken_promises(promised, found):
    for name, old in promised.items():
        faults = breaks(old, found[name]) if name in found else ["it has gone"]
        yield from [f"{name}: {fault}" for fault in faults]


if __name__ == "__main__":
    found, missing = surface()
    if missing:
        sys.exit(f"install the extras for {', '.join(missing)} first")
    promised = json.loads(PROMISED.read_text()) if PROMISED.exists() else {}
    if broken := list(broken_promises(promised, found)):
        sys.exit("\n".join(broken))
    rows = [f"{json.dumps(name)}: {json.dumps(found[name])}" for name in sorted(found)]
    PROMISED.write_text("{\n" + ",\n".join(rows) + "\n}\n")
