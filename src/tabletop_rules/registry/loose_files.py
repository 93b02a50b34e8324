"""Imports a plugin that is not installed, from the file or the module that a user named."""

import importlib
import os
import sys
from hashlib import blake2b
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from types import CodeType, ModuleType
from typing import Any

from tabletop_rules.errors import PluginError, SetupError, described, quote


class _Loader(SourceFileLoader):
    """Reads the source each time. Cached bytecode can miss an edit made within one second."""

    def get_code(self, fullname: str | None) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


def import_plugin(text: str) -> ModuleType:
    """The module at this path, or of this name. Never call it with text from a record."""
    path = os.path.realpath(os.path.expanduser(text))
    is_module = all(part.isidentifier() for part in text.split(".")) and not text.endswith(".py")
    if not is_module and not os.path.isfile(_source(path)):
        raise SetupError(f"--plugin {text}: there is no such file or package")
    try:
        if is_module:
            _search_too(os.getcwd())
            return importlib.import_module(text)
        return import_file(_free_name(path), path)
    except (Exception, SystemExit) as error:
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if is_module and f"{text}.".startswith(f"{missing}."):
            raise SetupError(f"--plugin {text}: there is no such module") from None
        cause = error if isinstance(error, PluginError) else f"it raised {_described(error)}"
        raise PluginError(f"plugin {quote(text)} is broken: {cause}") from error


def import_file(name: str, path: str) -> ModuleType:
    """Run a file or a package as the module of this name, unless that has been done."""
    if name in sys.modules:
        return sys.modules[name]
    source = _source(path)
    folders = None if source == path else [path]
    loader = _Loader(name, source)
    spec: Any = spec_from_file_location(
        name, source, loader=loader, submodule_search_locations=folders
    )
    _search_too(os.path.dirname(path))
    module = sys.modules[name] = module_from_spec(spec)
    try:
        loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def file_of(module: ModuleType) -> str | None:
    """The path that :func:`import_file` was given for a module, if it came from there."""
    loader = getattr(module, "__loader__", None)
    if not isinstance(loader, _Loader):
        return None
    return os.path.dirname(loader.path) if hasattr(module, "__path__") else loader.path


def _source(path: str) -> str:
    return os.path.join(path, "__init__.py") if os.path.isdir(path) else path


def _search_too(folder: str) -> None:
    # A plugin may import its neighbours. They come last, so that they hide no other module.
    if folder not in sys.path:
        sys.path.append(folder)


def _free_name(path: str) -> str:
    """The name that ``import`` would give it, unless that is taken or cannot be typed."""
    name = os.path.splitext(os.path.basename(path))[0]
    if name.isidentifier() and not name.startswith("__"):
        rival = find_spec(name)
        if rival is None or os.path.realpath(rival.origin or "") == _source(path):
            return name
    return f"plugin_{blake2b(os.fsencode(path), digest_size=4).hexdigest()}"


def _described(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error}"  # which names its own place
    return described(error)
