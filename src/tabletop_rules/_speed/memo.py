"""Results that are worked out once, and then cost one look-up."""

from collections.abc import Callable
from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")

REMEMBERED = 4096
_LONGEST = 64


class Memo(dict[K, V]):
    """Like ``lru_cache`` at half the cost of a hit. When it is full, it starts afresh."""

    __slots__ = ("_function", "_most")

    def __init__(self, function: Callable[[K], V], most: int = REMEMBERED) -> None:
        self._function, self._most = function, most

    def __missing__(self, key: K) -> V:
        if len(self) >= self._most:
            self.clear()
        value = self[key] = self._function(key)
        return value


class ShortMemo(Memo[K, V]):
    """One whose keys are tuples, and which does not fill the memory with long ones."""

    __slots__ = ()

    def __missing__(self, key: Any) -> V:
        return super().__missing__(key) if len(key) <= _LONGEST else self._function(key)
