"""What the lobby's server side says: its forms, its checks and its rules."""

import base64
import re
from html import unescape

import pytest
from starlette.testclient import TestClient

import tabletop_rules as tr
from tabletop_rules.hosting import Host
from tabletop_rules.web.app import application
from tabletop_rules.web.reading import rules_html
from tests.cli.sitting import tabletop
from tests.display.test_picture import MARKUP, elements
from tests.records.stacks import STACKS, load
from tests.web import strangers
from tests.web.test_server import DECK, Listed, Rude, upload

POLICY = "content-security-policy"
HEADER = b"colour,shown,flowers,thorns,count\n"


@pytest.fixture(scope="module")
def client():
    plugins = [Rude, Listed, strangers]
    with (
        Host(plugins=plugins, pause=60) as host,
        TestClient(application(host, plugins), base_url="http://localhost") as made,
    ):
        yield made


def text_of(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def form(client, game, language="en"):
    html = client.post("/lobby", json={"language": language}).json()["html"]
    return html.partition(f'<template data-game="{game}">')[2].partition("</template>")[0]


def problems(client, **order):
    slots = client.post("/check", json={"game": "llama", **order}).json()["slots"]
    return {key[8:]: text_of(html) for key, html in slots.items() if key.startswith("problem:")}


def test_it_begins_with_the_plugin_and_shows_its_text_as_text(client):
    assert client.post("/lobby", json={}).json()["first"] == {"game": "llama", "variant": "rude"}
    found = elements(html := form(client, "llama", "fr,de"))
    assert [each[""] for each in found if each[""] in ("img", "script")] == ["img"]
    assert next(e for e in found if e.get("name") == "option:rude.motto")["value"] == MARKUP
    assert "Punkte bis zum Ende" in html


def test_a_game_that_gives_no_words_gets_its_names_in_words_and_three_levels_of_bot(client):
    html = form(client, "sack-race")
    for words in ("Sack race", "Head start", "Seat 4 a friend easy bot medium bot hard bot"):
        assert words in text_of(html)
    bots = [each["value"] for each in elements(html) if each.get("name") == "seat:1"]
    assert bots == ["", "random", "ismcts:20", "ismcts"]
    assert ">S</text>" in client.get("/picture?game=local:sack-race").text
    assert client.get("/picture?game=nothing").status_code == 404


@pytest.mark.parametrize("game", ["llama-dice", "ouch", ""])
def test_a_ukrainian_form_has_no_english(client, game):
    assert set(re.findall("[A-Za-z_`]+", text_of(form(client, game, "uk")))) <= {"CSV"}


@pytest.mark.parametrize("stack", STACKS)
def test_the_rules_have_no_ids_no_notation_and_no_other_language(stack):
    game = load(stack)
    assert re.findall("[A-Za-z_`]+", text_of(rules_html(game, "uk"))) == []
    for language in ("en", "de"):
        html = rules_html(game, language)
        assert not re.search(r"[`_*]|<code|\b(play|flip|take|discard) \d|llama-|-drama", html)


def test_a_strangers_notation_becomes_labels_and_untranslated_rules_say_so():
    game = tr.load("llama", players=2, variants=["party", strangers.Pairs])
    assert "Play 3+ by “Play 3+”, until “Points to end”, or a llama." in rules_html(game, "en")
    assert "not been translated" not in rules_html(game, "en")
    assert "nicht übersetzt" in rules_html(game, "de")


@pytest.mark.parametrize(
    ("order", "wanted"),
    [
        ({"options": {"end_score": " 025", "hand_size": ""}, "name": "Ana"}, {}),
        ({"game": "sack-race", "players": 2, "options": {"slope": "0,25", "lanes": "3, 4"}}, {}),
        ({"name": ""}, {"name": "A name needs"}),
        (
            {"options": {"hand_size": "30", "end_score": "2.5"}, "language": "de"},
            {"option:hand_size": "56 Karten reichen", "option:end_score": "Gib eine ganze Zahl"},
        ),
        ({"game": "ouch", "options": {"table_size": "50"}}, {"option:table_size": "The deck is"}),
        (
            {"game": "ouch", "files": upload(HEADER + b"red,1,1,t,6"), "language": "de"},
            {"option:deck": ".* verringere „Kakteen auf dem Tisch“"},
        ),
        (
            {"game": "ouch", "files": upload(HEADER + b"red,4,1,t,9"), "language": "uk"},
            {"option:deck": "Рядок 2, стовпець «видно»: має бути 1, 2 або 3, а не '4'"},
        ),
        ({"game": "ouch", "files": upload(b"x" * 150_001)}, {"option:deck": ".* up to 150 kB"}),
        ({"variants": ["pairs"]}, {"variants": "Pairs needs Party Edition too"}),
        ({"variants": ["pairs", "party", "no-drama"]}, {"variants": "Pairs does not go with No D"}),
        ({"variants": ["pairs", "party"]}, {"players": "Pairs need an even number"}),
        (
            {"game": "sack-race", "players": 2, "options": {"head_start": "3"}, "language": "de"},
            {"option:head_start": "Das nimmt das Spiel nicht an. „Head start“ is too long"},
        ),
        ({"game": "", **upload(b"{", "record")}, {"record": "This file is no saved game"}),
        ({"game": "", "record": ""}, {"record": "Choose the record"}),
    ],
)
def test_each_problem_is_told_at_its_field(client, order, wanted):
    found = problems(client, **order)
    assert found.keys() == wanted.keys()
    for field, words in wanted.items():
        assert re.match(words, found[field])


@pytest.mark.parametrize("moves", [-1, 2])
def test_moves_that_a_record_does_not_have_are_told_at_their_field(client, moves):
    record = upload(tr.Match.start(load("llama")).play("draw").dumps().encode(), "record")
    found = problems(client, game="", **record, moves=moves)
    assert found == {"moves": "Enter a whole number from 0 to 1."}


def test_a_readers_warnings_are_shown_as_text(client):
    order = {"game": "llama", "variants": ["listed"], "files": upload(b"x", "listed.doubtful")}
    slots = client.post("/check", json=order).json()["slots"]
    assert "Warning: &lt;i&gt; is odd" in slots["read:option:listed.doubtful"]


def test_the_usual_deck_and_a_usual_table_can_be_downloaded(client):
    def download(game):
        (link,) = [each for each in elements(form(client, game)) if "download" in each]
        return link["download"], base64.b64decode(link["href"].partition(",")[2])

    assert download("ouch") == ("deck.csv", DECK.read_bytes())
    name, content = download("llama")
    assert name == "listed.rows.json"
    assert problems(client, variants=["listed"], files=upload(content, "listed.rows")) == {}


def test_only_a_seats_token_lists_its_table(client):
    order = {"game": "ouch", "variants": ["kids"], "name": "Ana", "seats": ["", "", "ismcts"]}
    invitation, token = client.post("/tables", json=order).json().values()

    def listed(*tokens):
        html = client.post("/lobby", json={"tokens": tokens}).json()["html"]
        return text_of(html.partition("Choose a game")[0])

    assert listed(token, token) == "Your tables Ouch! + For Kids Ana, hard bot Waiting for players"
    assert invitation not in client.post("/lobby", json={"tokens": [token]}).text
    assert listed(invitation, f"{invitation}.guess", "", "\0", 5) == ""


@pytest.mark.parametrize(("path", "back"), [("/tabel", "./"), ("/a/b/c?d/e", "../../")])
def test_a_wrong_address_leads_to_the_lobby(client, path, back):
    answer = client.get(path, headers={"accept": "text/html"}, follow_redirects=False)
    assert (answer.status_code, answer.headers["location"]) == (303, back)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("", "it has no hook, and no game, variant or bot"),
        ("@tr.hookimpl\ndef tabletop_games():\n    return []", "its hooks return empty lists"),
        ("v = tr.Variant('v', game='chess')", "offers nothing to play: chess is not installed"),
    ],
)
def test_serve_refuses_a_plugin_that_offers_nothing(tmp_path, code, words):
    (path := tmp_path / "nothing.py").write_text(f"import tabletop_rules as tr\n{code}\n")
    run = tabletop(f"serve --port 99999 --plugin {path}")
    assert (run.status, words in " ".join(run.err.split())) == (1, True)


def test_a_games_own_picture_is_served_so_that_it_can_run_nothing(client):
    answer = client.get("/picture?game=tabletop-rules:ouch")
    assert answer.text == load("ouch").rules.illustrate(None)
    assert re.fullmatch("default-src 'none'; style-src .*; sandbox", answer.headers[POLICY])
