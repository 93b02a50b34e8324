import subprocess
import sys
from collections import defaultdict

import pytest

import tabletop_rules as tr
from examples import chat_bot
from tabletop_rules.hosting import Host
from tests.hosting.clockwork import Clockwork


@pytest.fixture
def chat():
    time, heard = Clockwork(), defaultdict(list)
    bot = chat_bot.ChatBot(Host(scheduler=time), lambda user, text: heard[user].append(text))
    return bot, time, heard


def test_two_people_and_a_bot_finish_a_game_and_each_hears_its_own_story_once(chat):
    bot, time, heard = chat
    bot.hear("ann", "new llama 3")
    invitation = heard["ann"][0].split()[-1]
    bot.hear("bob", f"join {invitation}")
    bot.hear("ann", "start")
    while bot.told[bot.tokens["ann"]].view.movers:
        time.advance(1)
        for user, messages in heard.items():
            if moves := messages[-1].partition("Say one of: ")[2]:
                bot.hear(user, moves.split(", ")[-1])
    match = tr.Match.loads(bot.host.record(invitation))
    for seat, user in enumerate(["ann", "bob"]):
        story = [text for text in heard[user][1:] if "Say one of" not in text]
        assert story == [match.game.narrate(event) for event in match.events(seat)]


@pytest.mark.parametrize(
    ("user", "text", "reply"),
    [
        ("bob", "draw", "Say: new GAME"),
        ("bob", "join nowhere", "this link is wrong"),
        ("bob", "new lama 3", "did you mean 'llama'"),
        ("bob", "new llama three", "'three'"),
        ("ann", "draw", "play starts when"),
    ],
)
def test_a_mistake_gets_a_reply(chat, user, text, reply):
    bot, _, heard = chat
    bot.hear("ann", "new llama 3")
    bot.hear(user, text)
    assert reply in heard[user][-1]


def test_it_runs_as_a_script():
    said = "ann new llama 2\nann start\nann draw\n"
    done = subprocess.run(
        [sys.executable, chat_bot.__file__], input=said, text=True, capture_output=True, check=True
    )
    assert "to ann: Seat 0 draws" in done.stdout
