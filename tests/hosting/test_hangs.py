"""Plugins' code that does not return, or that computes, with real threads and processes."""

import multiprocessing
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_rules.hosting import Host, Limits, MemoryStore
from tabletop_rules.hosting.watchdog import limited
from tests.hosting.clockwork import Room, llama, refusal

pytestmark = pytest.mark.slow

QUICK = Limits(rule_seconds=1)


def spin(seconds=1e9):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


def troubled(scoring=lambda: None, dealing=lambda: None):
    """A game that calls one function when a round is scored, and another when it is dealt."""

    @tr.variant("troubled")
    class Troubled(LlamaRules):
        def card_penalty(self, card):
            scoring()
            return super().card_penalty(card)

        def set_up(self, state):
            dealing()
            return super().set_up(state)

    return tr.load("llama", players=2, variants=[Troubled]), [Troubled]


@pytest.mark.parametrize("waits", [False, True])
def test_a_table_whose_rule_does_not_return_is_closed_and_kept(waits, caplog):
    armed, release, told = [], threading.Event(), threading.Event()
    game, plugins = troubled(lambda: armed and (release.wait() if waits else spin()))
    room = Room(game, plugins=plugins, limits=QUICK)
    room.play(0, "quit")
    room.host.watch(room.invitation, told.set)
    armed.append(True)
    with ThreadPoolExecutor(2) as pool:
        calls = [pool.submit(refusal, room.host.play, room.tokens[1], "quit", at=2) for _ in "12"]
        try:
            assert told.wait(60)
            assert refusal(room.update).code == "rules-hung"
            assert room.host.update(room.host.open(llama(), ["random"] * 3)).view
            room.host.close()
        finally:
            release.set()
        assert {call.result().code for call in calls} <= {"rules-hung", "closed"}
    assert "in card_penalty" in caplog.text
    armed.clear()
    room.restart()
    room.play(1, "quit", at=2)


def test_a_table_whose_replay_does_not_return_can_be_removed():
    armed = []
    game, plugins = troubled(dealing=lambda: armed and spin())
    room = Room(game, plugins=plugins, limits=QUICK)
    armed.append(True)
    room.restart()
    assert refusal(room.update, 0).code == "rules-hung"
    room.host.remove(room.tokens[0])
    assert room.store.keys() == []


@pytest.mark.parametrize("dealing", [spin, lambda: {}["secret"], exit])
def test_a_deal_that_fails_is_refused_and_leaves_no_table(dealing, caplog):
    (game, plugins), store = troubled(dealing=dealing), MemoryStore()
    with Host(store, plugins=plugins, limits=QUICK) as host:
        assert refusal(host.open, game).code == "rules-failed"
    assert ("in set_up" in caplog.text, store.keys()) == (True, [])


def test_calls_that_only_wait_for_each_other_are_not_stopped():
    with ThreadPoolExecutor(60) as pool:
        calls = [pool.submit(limited, lambda: spin(0.03) or "done", 0.5) for _ in range(60)]
    assert {call.result() for call in calls} == {"done"}


def telling(game, view, random):
    """It draws on its host's threads and quits in a worker. There it spins if Ann has quit."""
    spin(0.25)
    if not multiprocessing.parent_process():
        return tr.Action("draw")
    if view.table.has_quit[0]:
        spin()
    return tr.Action("quit")


def after_the_bots_move(host, token, move):
    moved = threading.Event()
    update = host.update(token)
    stop = host.watch(token, lambda: host.update(token).cursor > update.cursor + 1 and moved.set())
    host.play(token, move, at=update.position)
    assert moved.wait(60)
    stop()
    return host.update(token)


def test_a_bot_that_computes_moves_to_a_worker_which_is_killed_if_it_hangs():
    others, plugins = set(multiprocessing.active_children()), [tr.Bot("telling", telling)]
    with Host(plugins=plugins, pause=0, limits=Limits(bot_seconds=8)) as host:
        first, second, third = [
            host.join(host.open(llama(2), [None, "telling"]), "Ann") for _ in "123"
        ]
        assert str(after_the_bots_move(host, first, "draw").events[-1]) == "Seat 1 draws a card."
        assert after_the_bots_move(host, second, "quit").problem.code == "bot-failed"
        assert after_the_bots_move(host, third, "draw").view.table.has_quit == (False, True)
        assert set(multiprocessing.active_children()) - others
    assert set(multiprocessing.active_children()) <= others


@pytest.mark.parametrize("pickles", [True, False])
def test_a_search_runs_in_a_worker_unless_its_game_cannot_be_sent(pickles, tmp_path):
    anything = None if pickles else threading.Lock()
    game, plugins = troubled(lambda: (anything, (tmp_path / str(os.getpid())).touch()))
    with Host(plugins=plugins, pause=0) as host:
        token = host.join(host.open(game, [None, "ismcts"]), "Ann")
        assert after_the_bots_move(host, token, "draw").problem is None
    assert bool({file.name for file in tmp_path.iterdir()} - {str(os.getpid())}) == pickles
