"""How much a search may do for one move."""

import math
import re
import time
from typing import Final, Self

import attrs

from tabletop_rules.errors import SetupError, quote


@attrs.frozen
class Budget:
    """Limits on a search. The first that is reached ends it."""

    iterations: float = math.inf
    work: float = math.inf
    """Moves made in all the iterations together. One that needs a view counts as three."""
    seconds: float = math.inf
    cpu_cutoff: float = math.inf
    """Seconds of this thread's processor time. It stops a search, but never steers one."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """``"500"`` is a number of iterations, and ``"0.5s"`` a time."""
        if re.fullmatch(r"[0-9]{1,12}", text := str(text)) and int(text):
            return cls(iterations=int(text))
        if re.fullmatch(r"[0-9]{0,6}\.?[0-9]{1,6}s", text) and float(text[:-1]):
            return cls(seconds=float(text[:-1]))
        raise SetupError(
            "the budget of ismcts is a number of iterations, as in ismcts:500, or of seconds, "
            f"as in ismcts:0.5s, and is above zero; got {quote(text)}"
        )

    @property
    def for_proofs(self) -> "Budget":
        """What may go into proofs first. Their moves come on top, but their time does not."""
        work = _PROOF_MOVES * self.iterations
        return Budget(work=work, seconds=self.seconds / 3, cpu_cutoff=self.cpu_cutoff / 3)


# Iterations differ a hundredfold in length from game to game, so work is counted too. Neither
# count depends on the machine.
USUAL: Final = Budget(iterations=1000, work=9000)

_PROOF_MOVES: Final = 3
"""For each iteration of the budget."""
_MOVES_PER_LOOK: Final = 4
_WORK_OF_A_VIEW: Final = 2


class Meter:
    """What one search has used of its budget."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._started, self._cpu_started = time.perf_counter(), time.thread_time()
        self.iterations = 0
        self.views = 0
        self.moves = 0

    @property
    def used(self) -> float:
        """The fraction of the budget that is gone."""
        budget = self._budget
        seconds = time.perf_counter() - self._started
        work = self.moves + _WORK_OF_A_VIEW * self.views
        return max(
            self.iterations / budget.iterations, work / budget.work, seconds / budget.seconds
        )

    def out_of_time(self) -> bool:
        """Whether a clock has run out."""
        return (
            time.perf_counter() - self._started >= self._budget.seconds
            or time.thread_time() - self._cpu_started >= self._budget.cpu_cutoff
        )

    def spent(self) -> bool:
        """Whether no further iteration may begin."""
        return self.used >= 1 or self.out_of_time()

    def allows_move(self) -> bool:
        """Count a move, and say whether there is time to make it."""
        self.moves += 1
        return self.moves % _MOVES_PER_LOOK != 0 or not self.out_of_time()
