"""All that a game says to its players in a few matches."""

from tests.records.stacks import played


def everything_told(game, **how):
    for seed in range(3):
        match = played(game, seed)
        for seat in (0, 1):
            yield from [game.narrate(event, **how) for event in dict.fromkeys(match.events(seat))]
        for number in range(0, match.move_count + 1, 2):
            state = match.at(number).state
            view = game.view(state, game.to_move(state))
            yield game.render(view, **how)
            yield from game.hints(view, **how) if number < 4 else ()
            moves = [*game.actions[number % 5 :: 5], "xq", game.actions[0].verb]
            refusals = [game.explain(state, move) for move in moves]
            refusals += [game.explain(state, moves[0], seat=seat) for seat in (0, None, 9)]
            yield from [game.narrate(each, **how) for each in (view.decision, *refusals) if each]
