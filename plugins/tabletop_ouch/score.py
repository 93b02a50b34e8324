"""A seat's score, part by part."""

import attrs

from tabletop_ouch.words import score_parts


@attrs.frozen
class Score:
    """Where a seat's points come from. Its ``str`` gives the parts that count.

    >>> score = Score(flowers=7, sets=4, red_bonus=0)
    >>> score.total, str(score)
    (11, '7 flowers + 4 for sets')
    """

    flowers: int
    """The points for flowers."""
    sets: int
    """The points for sets of four colours."""
    red_bonus: int
    """The points for having the most red flowers."""

    @property
    def total(self) -> int:
        """The sum of the parts."""
        return self.flowers + self.sets + self.red_bonus

    def __str__(self) -> str:
        return str(score_parts(self.flowers, self.sets, self.red_bonus))
