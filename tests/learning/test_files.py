"""A policy's file, and the name `trained:FILE`. The samples in `format-1` never change."""

import io
import json
import pickle
from pathlib import Path
from random import Random

import attrs
import pytest

import tabletop_rules as tr
from tabletop_rules.hosting import Host, MemoryStore
from tabletop_rules.simulation import simulate
from tests.learning.games import Garden

np = pytest.importorskip("numpy")
from tabletop_rules.learning import Policy  # noqa: E402
from tabletop_rules.learning.policy import as_plugin  # noqa: E402

SAMPLES = Path(__file__).with_name("format-1")
FILE = SAMPLES / "garden.npz"
GAME = tr.load(Garden, players=3)


def played(policy, game, deals):
    """Each move of some games, with the value that its seat saw."""
    random = Random(0)
    for state in map(game.start, range(deals)):
        while not game.is_over(state):
            view = game.view(state, game.to_move(state))
            state = game.apply(state, move := policy(game, view, random))
            yield str(move), policy.value(view)


@pytest.mark.parametrize(("name", "deals"), [("garden", 20), ("ouch", 2)])
def test_a_file_of_the_first_format_plays_as_it_always_has(name, deals):
    policy = as_plugin(SAMPLES / f"{name}.npz", [Garden])
    lines = [line.split("\t") for line in (SAMPLES / f"{name}.txt").read_text().splitlines()]
    moves, values = zip(*played(policy, policy.choose.features.game, deals), strict=True)
    assert [*moves] == [move for move, _ in lines]
    assert values == pytest.approx([float(value) for _, value in lines], abs=1e-3)


def test_a_copy_plays_the_same(tmp_path):
    policy = Policy.load(FILE, GAME)
    policy.save(tmp_path / "no suffix")
    for copy in Policy.load(tmp_path / "no suffix", GAME), pickle.loads(pickle.dumps(policy)):
        assert [*played(copy, GAME, 3)] == [*played(policy, GAME, 3)]


def test_a_save_that_fails_leaves_the_old_file(tmp_path, monkeypatch):
    def full(handle):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "policy").write_bytes(b"old")
    monkeypatch.setattr("tabletop_rules.records.files._sync", full)
    with pytest.raises(tr.SetupError, match="No space left"):
        Policy.load(FILE, GAME).save(path)
    assert ([*tmp_path.iterdir()], path.read_bytes()) == ([path], b"old")


def test_its_name_works_in_workers_from_any_folder(tmp_path, monkeypatch):
    expected = simulate(GAME, [Policy.load(FILE, GAME), "random", "random"], games=6, seed=0)
    simulate(GAME, ["random"] * 3, games=6, jobs=2)
    (tmp_path / "a:b.npz").write_bytes(FILE.read_bytes())
    monkeypatch.chdir(tmp_path)
    report = simulate(GAME, ["trained:a:b.npz", "random", "random"], games=6, seed=0, jobs=2)
    assert report.seats == expected.seats


def test_a_plugins_own_bot_keeps_the_name():
    own = tr.Bot("trained", print, configure=lambda text: text)
    assert tr.load_bot("trained:hard", GAME, plugins=[own]).choose == "hard"


@tr.variant("calm")
class Calm(Garden):
    pass


class Revised(Garden):
    name, revision = "garden", 2


class Edited(Garden):
    name = "garden"

    def scores(self, state):
        return [2 * points for points in state.points]


class Extended(Garden):
    name = "garden"
    shed = tr.setting(False, "An option that is new.")


@pytest.mark.parametrize(
    ("name", "setup", "message"),
    [
        ("llama", {}, "is for garden with 3 seats, not for llama with 3"),
        (Garden, {"players": 2}, "is for garden with 3 seats, not for garden with 2"),
        (Garden, {"variants": [Calm]}, r"not for garden \+ calm with 3"),
        (Garden, {"options": {"length": 5}}, r"with length=6 \(not 5\)"),
        (Extended, {"options": {"shed": True}}, r"with shed=its default \(not True\)"),
        (Revised, {}, "for revision 1 of the rules of garden, not revision 2"),
        (Edited, {}, "the rules of garden have changed"),
    ],
)
def test_it_is_refused_for_another_set_up(name, setup, message):
    with pytest.raises(tr.SetupError, match=f"garden.npz: .*{message}"):
        tr.load_bot(f"trained:{FILE}", tr.load(name, **{"players": 3, **setup}))


def test_it_refuses_to_move_in_another_set_up():
    other = tr.load(Garden, players=2)
    with pytest.raises(tr.SetupError, match="with 3 seats"):
        Policy.load(FILE, GAME)(other, other.view(other.start(0), 0), Random(0))


def test_an_option_that_a_game_has_gained_since_does_no_harm():
    game = tr.load(Extended, players=3)
    assert [*played(Policy.load(FILE, game), game, 1)] == [
        *played(Policy.load(FILE, GAME), GAME, 1)
    ]


def changed(about=(), **arrays):
    with np.load(FILE) as archive:
        text = json.dumps(json.loads(archive["about"].tobytes()) | dict(about)).encode()
        np.savez(file := io.BytesIO(), **{**archive, "about": np.frombuffer(text, "u1"), **arrays})
    return file.getvalue()


class Trap:
    def __reduce__(self):
        return pytest.fail, ("a pickle was opened",)


WHOLE = FILE.read_bytes()
WRONG = {
    "is empty": [b""],
    "is not a policy's file": [b"{}", pickle.dumps(Trap()), changed({"kind": "other"})],
    "is in format 2": [changed({"format": 2})],
    "is damaged or cut short": [
        *[WHOLE[:size] for size in (3, 20, 100, len(WHOLE) // 2, -1)],
        WHOLE[:9000] + bytes([WHOLE[9000] ^ 1]) + WHOLE[9001:],
        WHOLE.replace(b"\n", b"\r\n"),  # as a transfer in text mode leaves it
        changed(bias1=np.array([Trap()])),
        changed(bias3=np.zeros(3)),
        changed(bias1=np.full(8, np.nan)),
        changed(read=np.array([10**6])),
        changed({"parts": []}),
        changed({"variants": None}),
    ],
}


@pytest.mark.parametrize("message", WRONG)
def test_a_wrong_file_is_named_with_what_is_wrong(message, tmp_path):
    for content in WRONG[message]:
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(tr.SetupError, match=f"bad: this (file |policy )?{message}"):
            Policy.load(tmp_path / "bad", GAME)


def test_a_missing_file_is_named():
    with pytest.raises(tr.SetupError, match=r"cannot read nowhere\.npz"):
        tr.load_bot("trained:nowhere.npz", GAME)
    with pytest.raises(tr.SetupError, match="trained:FILE"):
        tr.load_bot("trained:", GAME)


def test_a_host_seats_only_the_policies_that_it_was_given():
    policy = attrs.evolve(Policy.load(FILE, GAME), name="gardener")
    with Host(MemoryStore(), plugins=[Garden, policy]) as host:
        assert host.open(GAME, [None, "gardener", "gardener"])
        for seats in {"seats": [None, None, f"trained:{FILE}"]}, {"stand_in": f"trained:{FILE}"}:
            with pytest.raises(tr.SetupError, match="reads no file"):
                host.open(GAME, **seats)
        with pytest.raises(tr.SetupError, match="with 3 seats"):
            host.open(tr.load(Garden, players=2), [None, "gardener"])
