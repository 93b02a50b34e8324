"""The quick way to make a frozen instance.

A frozen ``__init__`` sets each field through a function call. A draft is an instance of a writable
twin of the class: plain assignments fill it in, and setting its ``__class__`` freezes it.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Final

CACHED_HASH: Final = "_attrs_cached_hash"
"""Where attrs keeps a hash under ``cache_hash=True``. Its ``__init__`` sets that to ``None``."""


def caches_hash(cls: type) -> bool:
    """Whether an instance that is made without ``__init__`` needs :data:`CACHED_HASH` set."""
    return CACHED_HASH in getattr(getattr(cls.__hash__, "__code__", None), "co_names", ())


@lru_cache(maxsize=512)
def drafts(cls: type) -> Callable[[], Any]:
    """The writable twin of a frozen class. Calling it gives a draft with no field set."""
    writable = {
        "__slots__": (),
        "__init__": object.__init__,
        "__setattr__": object.__setattr__,
        "__delattr__": object.__delattr__,
    }
    return type(f"{cls.__name__}Draft", (cls,), writable)
