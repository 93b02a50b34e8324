"""Two layers of rectified units, which give a score to each part of an action, and two values."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise, product
from typing import Final

import numpy as np
from numpy.linalg import _umath_linalg

from tabletop_rules.learning.features import Array, Batch

UNITS: Final = 128
VALUES: Final = 2
"""The first outputs: the rewards to come, and the final payoff. The parts' scores follow."""


class Network:
    """``weights`` has a matrix and then a bias for each layer."""

    def __init__(self, weights: list[Array]) -> None:
        self.weights = weights
        self._moments: list[list[Array]] = []
        self._steps = 0

    @classmethod
    def drawn(cls, inputs: int, rng: np.random.Generator) -> "Network":
        """A network that knows no part yet, and so plays at random."""
        weights = []
        for rows, columns in pairwise([inputs, UNITS, UNITS]):
            weights += [
                rng.normal(0, (2 / max(rows, 1)) ** 0.5, (rows, columns)),
                np.zeros(columns),
            ]
        weights += [np.zeros((UNITS, VALUES)), np.zeros(VALUES)]
        return cls([each.astype(np.float32) for each in weights])

    def grow(self, inputs: int, parts: int) -> None:
        """Make room for new inputs and parts, with weights of zero."""
        outputs = VALUES + parts
        for at, shape in (0, (inputs, UNITS)), (4, (UNITS, outputs)), (5, (outputs,)):
            if (old := self.weights[at].shape) != shape:
                more = [(0, new - size) for size, new in zip(old, shape, strict=True)]
                for arrays in self.weights, *self._moments:
                    arrays[at] = np.pad(arrays[at], more)

    def layers(self, inputs: Array) -> list[Array]:
        """The inputs, both hidden layers and the outputs."""
        layers = [inputs]
        for at in 0, 2, 4:
            layer = layers[-1] @ self.weights[at]
            layer += self.weights[at + 1]
            layers.append(np.maximum(layer, 0, out=layer) if at < 4 else layer)
        return layers

    def descend(self, layers: list[Array], slope: Array, rate: float) -> None:
        """One step of Adam, given the slope of the loss at the outputs."""
        slopes: list[Array] = []
        for at in 2, 1, 0:
            slopes[:0] = layers[at].T @ slope, slope.sum(0)
            if at:
                slope = (slope @ self.weights[2 * at].T) * (layers[at] > 0)
        self._moments = self._moments or [[*map(np.zeros_like, self.weights)] for _ in range(2)]
        self._steps += 1
        rate *= (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for weights, slope, mean, square in zip(self.weights, slopes, *self._moments, strict=True):
            slope += 1e-15  # or unused weights decay to subnormal moments, which are very slow
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            weights -= rate * mean / (np.sqrt(square) + 1e-8)


def logits(outputs: Array, batch: Batch) -> Array:
    """The sum of each action's parts."""
    scores = outputs[:, VALUES:].ravel()[batch.scores] * batch.amounts
    return np.bincount(batch.actions, scores, len(batch.views))


def log_chances(outputs: Array, batch: Batch) -> Array:
    """The logarithm of each action's chance in its view."""
    each = logits(outputs, batch)
    each = each - np.maximum.reduceat(each, batch.firsts)[batch.views]
    logs: Array = each - np.log(np.add.reduceat(np.exp(each), batch.firsts))[batch.views]
    return logs


@contextmanager
def one_thread() -> Iterator[None]:
    """Hold OpenBLAS, if NumPy has that, to one thread. NumPy has no call for this.

    On matrices this small, more threads are slower on a busy machine, and round differently.
    """
    library = ctypes.CDLL(_umath_linalg.__file__)
    for before, after in product(("scipy_", ""), ("64_", "")):
        if hold := getattr(library, f"{before}openblas_set_num_threads{after}", None):
            threads = getattr(library, f"{before}openblas_get_num_threads{after}")()
            hold(1)
            try:
                yield
            finally:
                hold(threads)
            return
    yield
