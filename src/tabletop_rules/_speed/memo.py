"""Results that are worked out once, and then cost one look-up."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

REMEMBERED = 4096


class Memo(dict[K, V]):
    """Like ``lru_cache`` at half the cost of a hit. When it is full, it starts afresh."""

    __slots__ = ("_function",)

    def __init__(self, function: Callable[[K], V]) -> None:
        self._function = function

    def __missing__(self, key: K) -> V:
        if len(self) >= REMEMBERED:
            self.clear()
        value = self[key] = self._function(key)
        return value
