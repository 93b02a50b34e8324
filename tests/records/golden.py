"""The checked-in records and transcripts. `python -m tests.records.golden` brings them up to date.

It adds a record for each stack that has none, and never changes one: they stand for the files that
users have saved. It writes every transcript afresh, from the record of its game.
"""

from contextlib import chdir
from pathlib import Path
from random import Random

import tabletop_rules as tr
from tests.cli.sitting import tabletop
from tests.records.stacks import STACKS, short_game

RECORDS = Path(__file__).with_name("format-3")
TRANSCRIPTS = Path(__file__).with_name("transcripts")
GAMES = [stack for stack in STACKS if "+" not in stack]
_MOST_MOVES = 50


def transcript(game):
    with chdir(RECORDS):
        told = tabletop(f"replay {game}.json").out
    return "".join([f"{line.rstrip()}\n" for line in told.splitlines()])


def _most_varied(stack):
    """Of many short games, the one with the most kinds of event and of move."""

    def merit(match):
        kinds = {event.kind for event in match.all_events()} | {a.verb for a in match.actions}
        return len(kinds), len(set(match.actions)), -match.move_count

    matches = [_keenly_played(short_game(stack), seed) for seed in range(1000)]
    return max([match for match in matches if match.game.is_over(match.state)], key=merit)


def _keenly_played(game, seed):
    """Random play that seldom quits, so that it reaches more of the rules."""
    match, random = tr.Match.start(game, seed), Random(seed)
    while match.move_count < _MOST_MOVES and (legal := game.legal_actions(match.state)):
        weights = [{"quit": 1, "draw": 3}.get(action.verb, 20) for action in legal]
        match = match.play(*random.choices(legal, weights))
    return match


def main():
    for stack in STACKS:
        if not (path := RECORDS / f"{stack}.json").exists():
            path.write_text(_most_varied(stack).dumps(), encoding="utf-8")
    for game in GAMES:
        (TRANSCRIPTS / f"{game}.txt").write_text(transcript(game), encoding="utf-8")


if __name__ == "__main__":
    main()
