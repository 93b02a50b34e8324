"""How a plugin that is not installed gets to another process.

``pickle`` sends its import path. So does cloudpickle, unless the plugin has none or is in the main
script: that sends its code. Each does as it would for the plugin's states, so that the two fit.
"""

import copyreg
import importlib
from operator import attrgetter
from types import ModuleType
from typing import Any, NamedTuple

from tabletop_rules.errors import PluginError
from tabletop_rules.registry.by_value import Copy, importable_values, is_importable, is_main
from tabletop_rules.registry.hooks import PROJECT
from tabletop_rules.registry.loose_files import file_of, import_file
from tabletop_rules.registry.offers import kind_of
from tabletop_rules.variants.variant import Variant


class ImportPath(NamedTuple):
    """A module, or one of its attributes."""

    module: str
    attribute: str | None = None
    file: str | None = None
    """Where the module is, if it was imported from a path."""
    code: Any = None
    """What cloudpickle sends too, for the main script."""


class _Pathless(NamedTuple):
    code: Any


def packed(plugin: object) -> object:
    """What to pickle in place of a plugin."""
    if isinstance(plugin, ModuleType):
        path = ImportPath(plugin.__name__, file=file_of(plugin)) if is_importable(plugin) else None
    elif isinstance(plugin, Variant) or not _pickles(plugin):
        found = (ImportPath(*where) for *where, value in importable_values() if value is plugin)
        path = next(found, None)
    elif isinstance(plugin, type) and is_main(plugin.__module__):
        path = ImportPath(plugin.__module__, plugin.__qualname__)
    else:
        return plugin
    if path and not is_main(path.module):
        return path
    code = _ForCloudpickle("Code", (), {"copy": _Later(plugin, has_path=bool(path))})
    return path._replace(code=code) if path else _Pathless(code)


def unpacked(parcel: object) -> object:
    """The plugin that :func:`packed` stood for."""
    if not isinstance(parcel, ImportPath | _Pathless):
        return parcel
    if isinstance(parcel, _Pathless) or parcel.code:
        return parcel.code.copy.open()
    try:
        name, file = parcel.module, parcel.file
        module = import_file(name, file) if file else importlib.import_module(name)
        return module if parcel.attribute is None else attrgetter(parcel.attribute)(module)
    except (ImportError, AttributeError, OSError) as error:
        raise PluginError(f"plugin {parcel.module} cannot be imported here: {error}") from error


class _Later(NamedTuple):
    """Becomes a :class:`Copy` of a plugin, if it is pickled."""

    plugin: Any
    has_path: bool

    def __reduce__(self) -> tuple[Any, ...]:
        plugin = self.plugin
        part = _offers(plugin) if isinstance(plugin, ModuleType) else None
        try:
            return Copy, tuple(Copy.of(plugin, part))
        except Exception as error:
            raise PluginError(
                f"plugin {self.name} uses something that cannot be pickled ({error}): make that "
                "inside the function that needs it, or move the plugin to a module"
            ) from error

    @property
    def name(self) -> str:
        return getattr(self.plugin, "__name__", None) or repr(self.plugin)


class _ForCloudpickle(type):
    """The type of a class that only cloudpickle sends, since it copies any that it cannot import.

    ``pickle`` asks :func:`_without_code` instead. Nothing else tells a ``__reduce__`` which of the
    two is calling.
    """

    copy: _Later


def _without_code(code: _ForCloudpickle) -> tuple[Any, ...]:
    if code.copy.has_path:
        return bool, ()
    raise PluginError(
        f"plugin {code.copy.name} has no import path, so a game that uses it cannot be pickled: "
        "define it at the top level of a module, install it, or use cloudpickle"
    )


copyreg.pickle(_ForCloudpickle, _without_code)


def _offers(module: ModuleType) -> ModuleType:
    """A module with only what this one offers. The rest of a notebook may not pickle."""
    part = ModuleType(module.__name__)
    for name, value in vars(module).items():
        if kind_of(value) or (callable(value) and hasattr(value, f"{PROJECT}_impl")):
            setattr(part, name, value)
    return part


def _pickles(plugin: object) -> bool:
    import pickle

    try:
        pickle.dumps(plugin)
    except (pickle.PicklingError, TypeError, AttributeError):
        return False
    return True
