"""The server behind `tabletop serve`, through Starlette's test client."""

import asyncio
import base64
import json
import re
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

import tabletop_ouch
import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_rules.hosting import Host, Limits, MemoryStore
from tabletop_rules.web.app import application
from tests.cli.sitting import tabletop
from tests.display.test_picture import MARKUP, elements, values
from tests.hosting.test_hangs import spin

DECK = Path(tabletop_ouch.__file__).with_name("deck.csv")


@tr.variant("rude", summary=MARKUP)
class Rude(LlamaRules):
    """<script>x</script> ![a](b.png) [c](d) <http://e.example>"""

    motto = tr.setting(MARKUP, MARKUP, from_text=lambda text: 1 / 0)


@tr.variant("listed")
class Listed(LlamaRules):
    rows = tr.setting([{"word": "x" * 40}], "A table.", from_text=lambda text: 1 / 0)
    broken = tr.setting(0, "A number.", from_file=lambda content: 1 / 0)
    doubtful = tr.setting(0, "A size.", from_file=lambda content: (1, "one", ["<i> is odd"]))


@tr.variant("undrawable")
class Undrawable(LlamaRules):
    def layout(self, view, events):
        raise ValueError(f"the secret is {view.table.hands}")


@tr.variant("spinning")
class Spinning(LlamaRules):
    def layout(self, view, events):
        spin()


@tr.variant("misdealt")
class Misdealt(LlamaRules):
    def set_up(self, state):
        raise KeyError("secret")


@tr.variant("tongue-tied")
class TongueTied(LlamaRules):
    def explain(self, state, action):
        raise KeyError("secret")


@tr.variant("tail-end")
class TailEnd(LlamaRules):
    """Seats opposite are partners, and the end of the game costs seat 0 another 100."""

    def teams(self, state):
        return [self.seats[0::2], self.seats[1::2]]

    def scores(self, state):
        first, *others = super().scores(state)
        return (first + 100 * state.over, *others)


class Site:
    def __init__(self, client, host, store, stack):
        self.client, self.host, self.store, self._stack = client, host, store, stack

    def open(self, **order):
        return self.client.post("/tables", json={"game": "llama", "name": "Ana", **order}).json()

    def check(self, **order):
        return self.client.post("/check", json={"game": "llama", **order}).json()

    def connect(self):
        return self._stack.enter_context(self.client.websocket_connect("ws://localhost/table"))

    def tab(self, token, language="en", **more):
        return Tab(self.connect(), token, language, more)

    def pair(self, **order):
        made = self.open(players=2, **order)
        other = self.host.join(made["invitation"], "Bo")
        return self.tab(made["token"]), self.tab(other), made["invitation"]


class Tab:
    def __init__(self, socket, token, language, more):
        self.socket, self.token, self.parts, self.received = socket, token, {}, []
        self.slots = {}
        socket.send_json({"token": token, "language": language, **more})
        self.first = self.read()

    def read(self):
        self.received.append(self.socket.receive_text())
        message = json.loads(self.received[-1])
        for self.screen in message.get("screens", ()):
            self.parts |= self.screen["parts"]
            if "slots" in self.screen:
                self.slots |= self.screen["slots"]
                self.parts["board"] = "".join(self.slots.values())
        return message

    def ask(self, do, **more):
        self.socket.send_json({"do": do, **more})
        while "screens" in (answer := self.read()):
            pass
        return answer

    def play(self, move):
        position = self.screen["position"]
        self.socket.send_json({"do": "play", "move": move, "at": position})
        while self.screen["position"] == position:
            assert "refusal" not in self.read()

    def until(self, part, text):
        while text not in self.parts.get(part, ""):
            self.read()


@contextmanager
def serving(store=None, patience=60, limits=None):
    store = store or MemoryStore()
    plugins = [Rude, Listed, Undrawable, TailEnd, Spinning, Misdealt, TongueTied]
    with Host(store, plugins=plugins, pause=0, limits=limits) as host, ExitStack() as stack:
        app = application(
            host,
            plugins,
            ["cards.example", "Карти.example", "straße.example"],
            patience,
            "127.0.0.1",
        )
        client = stack.enter_context(TestClient(app, base_url="http://localhost"))
        yield Site(client, host, store, stack)


def text_of(html):
    return re.sub("<[^>]*>", "", html)


def upload(content, option="deck"):
    return {option: base64.b64encode(content).decode()}


@pytest.fixture(autouse=True)
def seats_as_listed(monkeypatch):
    monkeypatch.setattr("tabletop_rules.hosting.table.SystemRandom.shuffle", lambda *_: None)


@pytest.fixture
def site():
    with serving() as made:
        yield made


def test_the_page_loads_only_its_own_files_under_a_strict_policy(site):
    page = site.client.get("/")
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'; script-src 'self'; style-src 'self';" in policy
    assert page.headers["referrer-policy"] == "no-referrer"
    wanted = {*values(page.text, "src"), *values(page.text, "href")}
    for name in list(wanted):
        wanted |= set(re.findall(r'from "\./(.*)"', site.client.get(f"/{name}").text))
    assert {"table.js", "table.css"} < wanted
    assert {site.client.get(f"/{name}").status_code for name in wanted} == {200}
    assert site.client.get("/app.py").status_code == 404


@pytest.mark.parametrize(
    ("headers", "is_let_in"),
    [
        ({"host": "localhost:8000", "origin": "http://localhost:8000"}, True),
        ({"host": "192.168.1.20:8000", "origin": "http://192.168.1.20:8000"}, True),
        ({"host": "[::1]:8000"}, True),
        ({"host": "Cards.Example", "origin": "https://cards.example"}, True),
        ({"host": "127.0.0.1:8000", "origin": "https://cards.example"}, True),
        ({"host": "127.0.0.1:8000", "origin": "http://cards.example:8080"}, True),
        ({"host": "xn--80aqezk.example", "origin": "https://xn--80aqezk.example"}, True),
        ({"host": "127.0.0.1:8000", "origin": "https://xn--strae-oqa.example"}, True),
        ({"host": "127.0.0.1:8000", "origin": "http://127.0.0.1:9000"}, False),
        ({"host": "other.example", "origin": "http://other.example"}, False),
        ({"host": "localhost:8000", "origin": "http://other.example"}, False),
        ({"host": "localhost:8000", "origin": "http://localhost:9000"}, False),
        ({"host": "localhost:8000", "origin": "null"}, False),
        ({"host": "["}, False),
    ],
)
def test_host_and_origin_are_checked(site, headers, is_let_in):
    answer = site.client.post("/words", json={}, headers=headers)
    assert answer.status_code == (200 if is_let_in else 403)
    if not is_let_in:
        with pytest.raises(WebSocketDisconnect):
            site.client.websocket_connect("ws://localhost/table", headers=headers).__enter__()


def test_a_proxy_that_is_not_allowed_is_told_what_to_do_and_logged_once(site, caplog):
    headers = {"host": "127.0.0.1:8000", "origin": "https://proxy.example"}
    for _ in range(2):
        text = site.client.post("/words", json={}, headers=headers).text
    assert "'proxy.example'" in text
    assert "--allow-host" in text
    assert caplog.text.count(text) == 1


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ({"game": "os"}, "unknown game"),
        ({"game": ["llama"]}, "game must be of the JSON type str"),
        ({"variants": ["./gentle.py"]}, "unknown llama variant"),
        ({"variants": [1]}, "list of up to 50 names"),
        ({"players": True}, "players must be"),
        ({"options": {"end_score": "401"}}, "enter a whole number from 1 to 400"),
        ({"options": {"end_score": "NaN"}}, "enter a whole number from 1 to 400"),
        ({"options": {"end_score": "ten"}}, "enter a whole number"),
        ({"options": {"end_scor": "1"}}, "did you mean 'end_score'"),
        ({"variants": ["rude"], "options": {"rude.motto": "x" * 201}}, "200 characters"),
        ({"game": "ouch", "options": {"deck": str(DECK)}}, "a path is never opened here"),
        ({"game": "ouch", "options": {"deck": "[" * 5000}}, "option deck"),
        ({"game": "ouch", "options": {"deck": "colour\nred,1"}}, "expected a list of cards"),
        ({"game": "ouch", "options": {"deck": "[]"}}, "too small to play"),
        ({"game": "ouch", "options": {"deck": '[{"count": "1001"}]'}}, "from -1000 to 1000"),
        ({"game": "ouch", "options": {"deck": "x" * 450_000}}, "up to 450,000 bytes"),
        ({"game": "ouch", "files": upload(bytes(DECK))}, "there is no header"),
        ({"game": "ouch", "files": upload(b"")}, "there is no header"),
        ({"game": "ouch", "files": {"deck": "deck.csv"}}, "its content in Base64"),
        ({"game": "ouch", "files": {"deck": 1}}, "deck must be of the JSON type str"),
        ({"game": "ouch", "files": upload(json.dumps(str(DECK)).encode())}, "is never opened"),
        ({"game": "ouch", "files": upload(b"", "dek")}, "did you mean 'deck'"),
        ({"variants": ["listed"], "files": upload(b"", "listed.broken")}, "ZeroDivisionError"),
        ({"seats": ["", "ismcts:100000000", ""]}, "a bot may search for up to"),
        ({"seats": ["", "nobody", ""]}, "unknown bot"),
        ({"seats": ["", ""]}, "for each of 3"),
        ({"variants": ["misdealt"]}, "a fault in the game's code"),
        (upload(b"{", "record"), "cut short"),
        ({"seat": 3}, "that seat is not free"),
        ({"clock": -1}, "above zero"),
        ({"name": "x" * 25}, "up to 24 characters"),
        ({"name": " ", "language": "de"}, "ein Name braucht"),
    ],
)
def test_a_wrong_order_is_refused_and_leaves_no_table(site, order, words):
    assert words in site.open(**order)["refusal"]
    assert list(site.store.keys()) == []


@pytest.mark.parametrize("body", [b"", b"[]", b"\xff", b"[" * 100_000])
def test_a_request_that_is_no_object_is_refused(site, body):
    answer = site.client.post("/tables", content=body)
    assert (answer.status_code, answer.json()) == (
        400,
        {"refusal": "the request must be a JSON object"},
    )


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_deck_is_uploaded_as_data(site, delimiter):
    lines = DECK.read_text().replace(",", delimiter).splitlines()[:21]
    token = site.open(game="ouch", files=upload("\r\n".join(lines).encode("utf-8-sig")))["token"]
    assert len(site.host.update(token).game.deck) == 20


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_upload_of_json_keeps_its_letters_or_is_refused(site, encoding):
    (content,) = upload('[{"word": "Blüte"}]'.encode(encoding)).values()
    made = site.open(variants=["listed"], files={"listed.rows": content})
    if encoding == "cp1252":
        assert "option listed.rows: the file is not JSON in UTF-8" in made["refusal"]
    else:
        assert site.host.update(made["token"]).game.options["listed.rows"] == ({"word": "Blüte"},)


def test_an_upload_is_read_as_on_the_command_line_and_the_uploader_is_told(site):
    text = "Наша колода\nКолір;Видно;Квіти;Колючки;Тварина;Кількість;<i>Ціна\n"
    text += "білий;1;1;низ;;7 шт;5\nсиній;3;1;ліво;змія;2;5\n"
    order = {"game": "ouch", "files": upload(text.encode("cp1251"))}
    assert site.check(**order)["slots"]["read:option:deck"] == "9 cards, 2 animals"
    assert site.check(**order, language="uk")["slots"]["read:option:deck"] == "9 карт, 2 тварини"
    deck = site.host.update(site.open(**order)["token"]).game.deck
    assert [card.name for card in deck] == ["blue-1-l-snake"] * 2 + ["white-1-b"] * 7


def test_an_upload_may_be_the_value_in_json(site):
    cards = [{"colour": "red", "shown": 1, "flowers": 1, "thorns": "t", "count": 9}]
    token = site.open(game="ouch", files=upload(json.dumps(cards).encode()))["token"]
    assert len(site.host.update(token).game.deck) == 9


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_option_with_no_reader_takes_a_file_of_json(site, encoding):
    files = upload('[{"word": "Їжак", "n": 2}]'.encode(encoding), "listed.rows")
    game = site.host.update(site.open(variants=["listed"], files=files)["token"]).game
    assert game.options["listed.rows"] == ({"word": "Їжак", "n": 2},)


def test_a_friend_joins_by_the_invitation_and_both_are_told(site):
    made = site.open(players=2, name=MARKUP, variants=["rude"], options={"rude.motto": "hi"})
    host, guest = site.tab(made["token"]), site.tab(made["invitation"], "uk")
    assert "Сісти за стіл" in guest.parts["board"]
    assert guest.ask("join", name=MARKUP)["refusal"] == "хтось за цим столом уже має таке ім’я"
    friend = site.tab(guest.ask("join", name="Bo")["token"])
    for tab in (host, guest, friend):
        tab.until("board", "plate")
        tags = {each[""] for html in tab.parts.values() for each in elements(html)}
        assert {"img", "script", "a"}.isdisjoint(tags)
    assert [tab.screen["awaited"] for tab in (host, guest, friend)] == [True, False, False]


def test_the_seat_comes_from_the_token_and_a_move_names_its_position(site):
    ana, bo, invitation = site.pair()
    at = ana.screen["position"]
    assert bo.ask("play", move="draw", at=at, seat=0)["refusal"] == "Ana is to move, not Bo"
    assert site.tab(invitation).ask("play", move="draw", at=at)["code"] == "spectator"
    ana.play("draw")
    assert ana.ask("play", move="draw", at=at)["code"] == "stale"
    bo.until("status", "Your move")
    assert text_of(bo.screen["log"]) == "Ana draws a card."
    assert site.tab(f"{invitation}.guess").first["code"] == "unknown-token"


def test_what_a_browser_receives_does_not_depend_on_the_others_cards(monkeypatch):
    game = tr.load("llama", players=2, options={"hand_size": 2})

    def received(hidden):
        dealt = [game.deck.card(name) for name in ["1", "2", *hidden[:2], "3", hidden[2]]]
        script = tr.Script(shuffles=[[*dealt, *game.deck.remove(*dealt)]])
        start = tr.Match.start.__func__
        with monkeypatch.context() as patch, serving() as site:
            patch.setattr(
                tr.Match, "start", classmethod(lambda c, g, *a, **k: start(c, g, script=script))
            )
            ana, bo, invitation = site.pair(options={"hand_size": "2"})
            watcher = site.tab(invitation)
            site.host.play(ana.token, "quit", at=ana.screen["position"])
            for tab in (ana, bo, watcher):
                tab.until("board", "Has quit")
            assert ana.ask("record")["code"] == watcher.ask("record")["code"] == "not-over"
            return ana.received, watcher.received, bo.received

    one, other = received(["3", "4", "llama"]), received(["6", "6", "1"])
    assert one[:2] == other[:2]
    assert one[2] != other[2]


def test_a_finished_game_has_its_scores_its_record_and_a_rematch(site):
    ana, bo, _ = site.pair(options={"end_score": "1"})
    ana.play("quit")
    bo.until("status", "Your move")
    bo.play("quit")
    ana.until("status", "The game is over")
    assert "is left with" in ana.screen["ending"]
    match = tr.Match.loads(ana.ask("record")["record"])
    assert match.meta == {"names": ["Ana", "Bo"]}
    assert all(f"<b>{score}</b>" in ana.parts["scores"] for score in match.game.scores(match.state))
    bo.ask("rematch")
    ana.until("notices", "Bo wants to play again.")
    assert "<table" in ana.parts["scores"]
    ana.ask("rematch")
    ana.until("status", "Bo is to move")
    assert [each[""] for each in elements(ana.parts["scores"])] == ["button"]
    assert tr.Match.loads(ana.ask("record")["record"]) == match


@pytest.mark.parametrize("message", ["", "[]", '{"do": "eval"}', '{"do": "play", "at": "1"}'])
def test_a_message_that_makes_no_sense_ends_only_its_connection(site, message):
    ana, bo, _ = site.pair()
    bo.socket.send_text(message)
    assert bo.read()["code"] == "bad-message"
    ana.play("draw")
    assert text_of(ana.screen["log"]).startswith("Ana draws a")


def test_a_table_that_cannot_be_drawn_says_so_and_tells_no_secret(site):
    broken, _, _ = site.pair(variants=["undrawable"])
    assert broken.first["code"] == "not-drawn"
    assert "secret" not in broken.received[0]
    assert "plate" in site.pair()[0].parts["board"]


@pytest.mark.parametrize(
    ("variants", "words"), [([], "you have no"), (["tongue-tied"], "You cannot use that card now.")]
)
def test_a_card_is_refused_with_the_rules_reason_unless_finding_that_fails(site, variants, words):
    ana, _, _ = site.pair(variants=variants)
    update = site.host.update(ana.token)
    lacking = next(c for c in update.game.deck.kinds if c not in update.view.table.hands[0])
    assert ana.ask("why", name=lacking.name, move="play")["reason"].startswith(words)


def test_a_bot_takes_over_for_someone_who_is_gone_and_hands_back():
    with serving(patience=0.3) as site:
        ana, bo, _ = site.pair()
        bo.socket.close()
        ana.until("notices", "Bo has lost the connection.")
        ana.until("board", "away")
        assert "Make a new link for Bo" in ana.parts["menu"]
        site.tab(bo.token)
        assert not site.host.update(ana.token).players[1].is_away


def test_serve_refuses_a_bad_port_or_database_in_a_line(tmp_path):
    assert "cannot listen on 127.0.0.1, port 99999" in tabletop("serve --port 99999").err
    (tmp_path / "notes").write_text("not a database")
    run = tabletop(f"serve --port 0 --database {tmp_path / 'notes'}")
    assert (run.status, run.err.count("\n")) == (1, 1)
    assert (tmp_path / "notes").read_text() == "not a database"


def test_a_bot_takes_over_for_someone_who_never_came_but_only_while_a_player_waits():
    with serving(patience=0.01) as site:
        made = site.open(players=2)
        friend = site.host.join(made["invitation"], "Bo")
        watcher = site.tab(made["invitation"])
        time.sleep(0.1)
        assert not any(player.is_away for player in site.host.update(friend).players)
        site.tab(friend)
        watcher.until("board", "away")
        assert [each.is_away for each in site.host.update(friend).players] == [True, False]


def test_someone_who_has_chosen_a_bot_keeps_it_through_a_reconnection(site):
    _, bo, _ = site.pair()
    bo.ask("leave")
    assert site.tab(bo.token, back=False).screen["away"]
    assert not site.tab(bo.token).screen["away"]
    with pytest.raises(tr.IllegalAction, match="no person has that seat"):
        site.host.leave(bo.token, seat=2)


def test_a_text_option_may_be_empty_and_must_be_unicode(site):
    def order(motto):
        form = {"game": "llama", "name": "Ana", "variants": ["rude"]}
        body = json.dumps(form | {"options": {"rude.motto": motto}})
        return site.client.post("/tables", content=body).json()

    assert site.host.update(order("")["token"]).game.options["rude.motto"] == ""
    assert "not valid Unicode" in order("\ud800")["refusal"]


def test_spectators_cannot_crowd_a_player_out(site):
    made = site.open(seats=["", "random", "random"])
    tabs = [site.tab(made["invitation"]) for _ in range(51)]
    assert [tab.first.get("code") for tab in tabs[-2:]] == [None, "crowded"]
    assert "screens" in site.tab(made["token"]).first


def test_points_that_count_only_at_the_end_get_a_row_of_their_own(site):
    for variants, rows in (([], ["1"]), (["tail-end"], ["1", "total"])):
        ana, bo, _ = site.pair(options={"end_score": "1"}, variants=variants)
        ana.play("quit")
        bo.until("status", "Your move")
        bo.play("quit")
        ana.until("status", "The game is over")
        assert re.findall(r'scope="row">(\w+)<', ana.parts["scores"]) == rows
    assert "+100" in ana.parts["scores"]


def test_with_fixed_teams_the_friends_seat_is_the_partners(site):
    order = {"game": "llama", "players": 4, "variants": ["tail-end"]}
    answer = site.check(**order)
    assert answer["slots"]["seat:2"] == "your partner"
    assert [answer["usual"][f"seat:{at}"] for at in (1, 2, 3)] == ["heuristic", "", "heuristic"]
    room = site.tab(site.open(**order)["token"]).parts["seated"]
    assert re.findall(r"Team (\d)", room) == ["1", "2", "1", "2"]


@pytest.mark.slow
def test_a_layout_that_spins_closes_its_table_and_holds_up_no_other(caplog):
    with serving(limits=Limits(rule_seconds=2)) as site:
        made, sockets = site.open(variants=["spinning"], seats=["", "random", "random"]), []
        for _ in range(40):
            sockets.append(site.connect())
            sockets[-1].send_json({"token": made["token"]})
        site.pair()[0].play("draw")
        assert {socket.receive_json()["code"] for socket in sockets} == {"rules-hung"}
    assert caplog.text.count("in layout") == 1


def test_guests_see_the_set_up_and_only_the_opener_may_start(site):
    made = site.open(options={"end_score": "25", "must_play": "true"}, clock=30)
    guest = site.tab(made["invitation"])
    for words in (": 25<", ": yes<", "30 seconds"):
        assert words in guest.parts["set-up"]
    friend = site.tab(guest.ask("join", name="Bo")["token"])
    assert "start" not in values(friend.parts["board"], "data-do")
    assert friend.ask("start")["code"] == friend.ask("remove")["code"] == "not-opener"
    site.tab(made["token"]).ask("start")
    guest.until("notices", "You are only watching.")


def test_a_takeback_is_asked_for_in_words_and_takes_a_rounds_scores_back_too(site):
    ana, bo, _ = site.pair(options={"end_score": "400"})
    ana.play("quit")
    bo.until("status", "Your move")
    bo.play("quit")
    ana.until("scores", "<table")
    bo.ask("take-back", at=bo.screen["position"])
    ana.until("notices", "Bo asks to take a move back, though the move involved chance.")
    ana.ask("agree", number=int(values(ana.parts["notices"], "data-number")[0]))
    for tab in (ana, site.tab(ana.token)):
        while not text_of(tab.screen["log"]).endswith("Bo takes a move back."):
            tab.read()
        assert tab.parts["scores"] == tab.parts["notices"] == ""


def test_a_table_opens_on_an_uploaded_record_whose_options_have_the_usual_bounds(site):
    def order(end_score):
        game = tr.load("llama", players=2, variants=["party"], options={"end_score": end_score})
        match = tr.Match.start(game, 7).play("draw").play("draw")
        return match, upload(match.dumps().encode(), "record")

    match, record = order(9)
    assert site.check(game="", **record)["usual"]["moves"] == "2"
    token = site.open(game="ouch", **record, moves=1, seat=1, seats=["random", ""])["token"]
    assert site.host.update(token).view == match.game.view(match.at(1).state, 1)
    assert "This deal was chosen" in site.tab(token).parts["set-up"]
    assert "enter a whole number from 1 to 400" in site.open(**order(10**6)[1])["refusal"]


def test_a_quiet_table_has_a_heartbeat(site, monkeypatch):
    monkeypatch.setattr("tabletop_rules.web.sockets.HEARTBEAT_SECONDS", 0.01)
    tab = site.tab(site.open()["token"])
    assert {} in (tab.first, tab.read())


def test_the_limit_on_browsers_counts_those_at_any_table(site, monkeypatch):
    monkeypatch.setattr("tabletop_rules.web.app.MOST_BROWSERS", 2)
    tabs = [site.tab(site.open()["token"]) for _ in range(3)]
    assert [tab.first.get("code") for tab in tabs] == [None, None, "crowded"]


def test_a_tab_that_closes_while_it_is_being_answered_raises_nothing(site):
    scope = {"type": "websocket", "path": "/table", "headers": [(b"host", b"localhost")]}
    texts = [{"token": site.open()["token"]}, {"do": "record"}]
    inbox = [{"type": "websocket.receive", "text": json.dumps(each)} for each in texts]
    inbox.insert(0, {"type": "websocket.connect"})
    sent = []

    async def receive():
        return inbox.pop(0) if inbox else await asyncio.Future()

    async def send(message):
        sent.append(message["type"])
        if sent[1:]:
            raise RuntimeError("Unexpected ASGI message, after sending 'websocket.close'.")

    asyncio.run(site.client.app(scope, receive, send))
    assert sent[:2] == ["websocket.accept", "websocket.send"]
