"""How a plugin that is not installed gets to another process.

``pickle`` sends its import path. So does cloudpickle, unless the plugin has none or is in the main
script: that sends its code. Each does as it would for the plugin's states, so that the two fit.
"""

import copyreg
import importlib
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from operator import attrgetter
from types import ModuleType
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from tabletop_rules.errors import PluginError
from tabletop_rules.registry.loose_files import file_of, import_file
from tabletop_rules.registry.offers import PROJECT, kind_of
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.settings import Setting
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
        path = ImportPath(plugin.__name__, file=file_of(plugin)) if _is_importable(plugin) else None
    elif isinstance(plugin, Variant) or not _pickles(plugin):
        found = (ImportPath(*where) for *where, value in _importable_values() if value is plugin)
        path = next(found, None)
    elif isinstance(plugin, type) and _is_main(plugin.__module__):
        path = ImportPath(plugin.__module__, plugin.__qualname__)
    else:
        return plugin
    if path and not _is_main(path.module):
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


_tokens: dict[int, bytes] = {}
_living: WeakValueDictionary[bytes, Any] = WeakValueDictionary()
_sources: dict[bytes, int] = {}
"""For each token: the process whose own object it names, or the hash of the copy last opened."""


class Copy(NamedTuple):
    """An object's pickle. Where the object was made, it opens to the object itself."""

    token: bytes
    data: bytes

    @classmethod
    def of(cls, original: object, part: object = None) -> "Copy":
        """A copy of an object, or of a part that will do, with the code that it uses."""
        import cloudpickle

        return cls(_token(original), cloudpickle.dumps(part or original))

    def open(self) -> Any:
        """The object. Equal copies open to one object, as a plugin that is listed twice must."""
        import pickle

        # A forked process has the original too, but as it was at the fork.
        found = _living.get(self.token)
        if found is None or _sources[self.token] not in (os.getpid(), hash(self.data)):
            found = pickle.loads(self.data)
            _remember(found, self.token, hash(self.data))
        return found


def _importable_values() -> Iterator[tuple[str, str, object]]:
    """Each module's name, with each attribute and its value. The main script comes last."""
    modules = [m for m in list(sys.modules.values()) if type(m) is ModuleType and _is_importable(m)]
    for module in sorted(modules, key=lambda module: _is_main(module.__name__)):
        yield from [(module.__name__, name, value) for name, value in list(vars(module).items())]


def _is_importable(module: ModuleType) -> bool:
    """Whether ``import`` finds this module by its name."""
    name = getattr(module, "__name__", "")
    has_source = getattr(module, "__spec__", None) or _is_main(name)
    return sys.modules.get(name) is module and bool(has_source)


def _is_main(module: str) -> bool:
    """Whether this names the script or the notebook, which a worker may not have."""
    return module in ("__main__", "__mp_main__")


def _token(original: object) -> bytes:
    """A name for this very object, which unlike its ``id`` no later object will have."""
    if _living.get(token := _tokens.get(id(original), b"")) is not original:
        _remember(original, token := os.urandom(16), os.getpid())
    return token


def _remember(value: object, token: bytes, source: int) -> None:
    _tokens[id(value)], _sources[token] = token, source
    with suppress(TypeError):  # it takes no weak reference, so each copy opens to a new one
        _living[token] = value


def _reduce_setting(setting: Setting[Any]) -> tuple[Any, ...]:
    """Settings are told apart by identity, so each must arrive as the one that is there."""
    for module, name, value in _importable_values():
        if _is_main(module):
            break
        if value is setting:
            return _imported, (module, name)
        if issubclass(type(value), type | Variant):
            for key in [key for key, each in _settings(value, module) if each is setting]:
                return _imported, (module, name, key)
    return _known_setting, (_token(setting),), setting.__getstate__()


def _settings(holder: Any, module: str) -> list[tuple[str, object]]:
    if isinstance(holder, Variant):
        return [*holder.settings.items()]
    is_defined_there = issubclass(holder, Rules) and holder.__module__ == module
    return [*vars(holder).items()] if is_defined_there else []


def _imported(module: str, name: str, key: str | None = None) -> object:
    holder = getattr(importlib.import_module(module), name)
    return holder if key is None else dict(_settings(holder, module))[key]


def _known_setting(token: bytes) -> object:
    if (setting := _living.get(token)) is None:
        _remember(setting := object.__new__(Setting), token, 0)
    return setting


copyreg.pickle(Setting, _reduce_setting)
