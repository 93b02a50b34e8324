"""What released stacks showed to programs. `python -m tests.api.pinning` pins each new stack.

It never changes a pin: trained policies and front ends depend on them. JSON may gain keys, so
a pin lists the keys that it covers.
"""

import json
from hashlib import blake2b
from pathlib import Path
from random import Random

import tabletop_rules as tr
from tabletop_rules.adapters.tensors import Encoder
from tests.records.stacks import STACKS

PINS = Path(__file__).with_name("pins")
_SEEDS = range(3)
_WEIGHTS = {"quit": 1, "draw": 4}
_OTHER_OPTIONS = {
    "hand_size": 3,
    "end_score": 25,
    "must_play": True,
    "last_seat_may_draw": True,
    "party.optional_extra_turn": True,
    "table_size": 3,
    "turn_cards": False,
    "kids.animals": "full",
}


def load(stack, players, options):
    name, *variants = stack.split("+")
    return tr.load(name, players=players, variants=variants, options=options)


def steps(game):
    """Each step of a few seeded games, in which seats seldom quit."""
    for seed in _SEEDS:
        step, random = game.opening(seed), Random(seed)
        yield step
        while legal := game.legal_actions(step.state):
            weights = [_WEIGHTS.get(action.verb, 20) for action in legal]
            step = game.step(step.state, *random.choices(legal, weights))
            yield step


def layout(game):
    """The action ids, and the meaning of each entry of the tensor."""
    encoder = Encoder(game)
    return {
        "actions": " | ".join(map(str, game.actions)),
        "slices": {name: [where.start, where.stop] for name, where in encoder.slices.items()},
        "labels": _digest([encoder.labels, encoder.low.tolist(), encoder.high.tolist()]),
    }


def play(game, keys):
    """A digest of each thing that the seats were given in play. `keys` gains those it lacks."""
    encoder, seats = Encoder(game), [*range(game.players), None]
    given = {name: [] for name in ("views", "events", "refusals", "tensors", "sentences")}

    def pinned(kind, data):
        return {key: data[key] for key in keys.setdefault(kind, [k for k in data if k != "text"])}

    for number, step in enumerate(steps(game)):
        for seat in seats:
            view, events = game.view(step.state, seat), step.events(seat)
            data = pinned("view", view.to_json())
            data["table"] = pinned("table", data["table"])
            if view.decision:
                data["decision"] = pinned(f"decision {view.decision.kind}", data["decision"])
            given["views"].append(data)
            given["events"].append([pinned(f"event {e.kind}", e.to_json()) for e in events])
            given["tensors"].append(encoder.encode(view).tobytes().hex())
            given["sentences"].append([*map(str, events), str(view.decision)])
        refusals = [game.explain(step.state, each) for each in game.actions[number % 3 :: 3]]
        given["refusals"].append([refusal and refusal.code for refusal in refusals])
    return {name: _digest(values) for name, values in given.items()}


def _digest(value):
    return blake2b(json.dumps(value).encode(), digest_size=10).hexdigest()


def _setups(stack):
    known = load(stack, 2, {}).options
    return [(2, {}), (5, {}), (3, {k: v for k, v in _OTHER_OPTIONS.items() if k in known})]


def main():
    for stack in STACKS:
        if not (path := PINS / f"{stack}.json").exists():
            keys, setups = {}, []
            for players, options in _setups(stack):
                game = load(stack, players, options)
                pin = {"layout": layout(game), "play": play(game, keys)}
                setups.append(json.dumps({"players": players, "options": options, **pin}))
            lines = ",\n".join(setups)
            path.write_text(f'{{"keys": {json.dumps(keys)},\n"setups": [\n{lines}\n]}}\n')


if __name__ == "__main__":
    main()
