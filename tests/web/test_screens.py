"""What a reader's page is sent."""

import json
import re

import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_llama.cards import BLACK
from tabletop_rules.hosting import Host, MemoryStore
from tabletop_rules.testing import check, scripted
from tabletop_rules.web.screens import Screens
from tests.web.live import Table


@pytest.fixture
def host():
    with Host(MemoryStore(), plugins=[Gilded], pause=0) as made:
        yield made


def screens(host, match, *moves, seat=0, language="en"):
    """The first screen, and one for each move."""
    table = Table(host, "", match)
    update = host.update(table.tokens[seat])
    page = Screens(update, language, False)
    found = page.of(update, frozenset())
    for move in moves:
        table.play(move)
        found += page.of(update := host.update(table.tokens[seat], update.cursor), frozenset())
    return found


def text_of(html):
    return re.sub("<[^>]*>", "", html.replace("</li>", "\n"))


@tr.variant("gilded")
class Gilded(LlamaRules):
    """Each card and token has a picture of its own."""

    def illustrate(self, thing):
        return f'<svg xmlns="http://www.w3.org/2000/svg"><title>{thing}</title></svg>'


def test_a_move_sends_only_the_slots_that_it_changed(host):
    first, drew = screens(host, tr.Match.start(tr.load("llama", players=3), 1), "draw")
    assert ("felt" in first, "felt" in drew) == (True, False)
    assert set(drew["slots"]) == {"0", "1", "0:hands", ":draw_pile"}


def test_a_picture_is_sent_once_and_nothing_sent_depends_on_a_secret(host):
    game = tr.load("llama", players=2, variants=[Gilded], options={"hand_size": 2})

    def sent(hidden, seat=0):
        match = scripted(game, shuffles=[f"1 2 | {hidden[0]} {hidden[1]} | 3 | 1 {hidden[2]}"])
        return screens(host, match, "draw", "draw", "quit", seat=seat)

    one, theirs, other = sent("456"), sent("456", seat=1), sent(["llama", "6", "4"])
    assert json.dumps(one) == json.dumps(other) != json.dumps(theirs)
    rules = [rule for screen in one for rule in screen.get("styles", ())]
    names = [rule.split()[1][1:] for rule in rules]
    assert sorted(names) == sorted(set(re.findall(r"\bart (\w+)", json.dumps(one))))


def test_a_token_has_its_picture(host):
    game = tr.load("llama", players=2, variants=[Gilded], options={"hand_size": 1})
    *_, scored = screens(host, scripted(game, shuffles=["llama llama"]), "quit", "quit")
    assert f'"chip {BLACK}"><i class="art ' in scored["slots"]["0:"]


@pytest.mark.slow
@pytest.mark.parametrize("given", ["llama.svg", "<svg></svg>", b"<svg/>"])
def test_check_finds_a_picture_that_no_browser_would_show(given):
    @tr.variant("wrong")
    class Wrong(LlamaRules):
        def illustrate(self, thing):
            return given

    with pytest.raises(AssertionError, match="must give None or a whole SVG document"):
        check("llama", variants=[Wrong], players=2, effort=0.01)


def test_a_summary_has_all_that_changed_the_scores_in_its_round(host):
    game = tr.load("llama-dice", players=2, options={"hand_size": 1})
    match = scripted(game, "quit", "quit", shuffles=["5 4", "1 2"], rolls=["llama llama llama"])
    summary = text_of(screens(host, match, "roll", "quit", "quit")[-1]["summary"])
    assert "returns a white token" in summary
    assert summary.count("is left with") == 2


def test_a_log_that_is_cut_says_so(host, monkeypatch):
    monkeypatch.setattr("tabletop_rules.web.screens._LONGEST_LOG", 5)
    (screen,) = screens(host, scripted(tr.load("llama", players=2), *["draw"] * 9))
    note, *lines = text_of(screen["log"]).splitlines()
    assert (note[:28], len(lines)) == ("Earlier moves are left out h", 6)


@pytest.mark.parametrize(
    ("seat", "language", "words"),
    [(0, "en", "You may use"), (0, "de", "Du darfst"), (1, "en", "Ana is to move")],
)
def test_a_question_is_put_to_its_player_as_you(host, seat, language, words):
    match = scripted(tr.load("llama", players=2, variants=["no-drama"]), "draw", "quit", "quit")
    (screen,) = screens(host, match, seat=seat, language=language)
    assert screen["parts"]["status"].startswith(words)
