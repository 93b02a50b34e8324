"""How a plugin that is not installed gets to another process: by its import path."""

import importlib
import sys
from types import ModuleType

import attrs

from tabletop_rules.errors import PluginError
from tabletop_rules.registry.loose_files import file_of, import_file
from tabletop_rules.rules.variants import Variant


@attrs.frozen
class ImportPath:
    """A module, or one of its attributes."""

    module: str
    attribute: str | None = None
    file: str | None = None
    """Where the module is, if it was imported from a path."""


def packed(plugin: object) -> object:
    """What to pickle in place of a plugin."""
    if isinstance(plugin, ModuleType):
        if _importable(plugin):
            return ImportPath(plugin.__name__, file=file_of(plugin))
    elif not isinstance(plugin, Variant) and _pickles(plugin):
        return plugin
    elif path := _holder(plugin):
        return path
    name = getattr(plugin, "__name__", None) or repr(plugin)
    raise PluginError(
        f"plugin {name} has no import path, so a game that uses it cannot be pickled: "
        "define it at the top level of a module, or install it"
    )


def unpacked(parcel: object) -> object:
    """The plugin that :func:`packed` stood for."""
    if not isinstance(parcel, ImportPath):
        return parcel
    try:
        name, file = parcel.module, parcel.file
        module = import_file(name, file) if file else importlib.import_module(name)
        return module if parcel.attribute is None else getattr(module, parcel.attribute)
    except (ImportError, AttributeError, OSError) as error:
        raise PluginError(f"plugin {parcel.module} cannot be imported here: {error}") from error


def _importable(module: ModuleType) -> bool:
    name = getattr(module, "__name__", "")
    has_source = getattr(module, "__spec__", None) or name in ("__main__", "__mp_main__")
    return sys.modules.get(name) is module and bool(has_source)


def _pickles(plugin: object) -> bool:
    import pickle

    try:
        pickle.dumps(plugin)
    except (pickle.PicklingError, TypeError, AttributeError):
        return False
    return True


def _holder(plugin: object) -> ImportPath | None:
    # The main script comes last, since a worker on another machine does not have it.
    modules = [m for m in list(sys.modules.values()) if type(m) is ModuleType and _importable(m)]
    for module in sorted(modules, key=lambda module: module.__name__.startswith("__")):
        for attribute, value in list(vars(module).items()):
            if value is plugin:
                return ImportPath(module.__name__, attribute)
    return None
