"""A whole game in Firefox, by WebDriver BiDi. Only `pytest tests/web/in_firefox.py` runs it."""

import itertools
import json
import re
import shutil
import subprocess
import time

import pytest
from websockets.sync.client import connect

import tabletop_rules as tr
from tests.web.live import live

FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")
PATIENCE = 600
NEXT_CONTROL = """(() => {
  if (document.querySelector(".ending[open]")) return "end";
  if (document.querySelector("[data-fresh], .sent")) return null;
  const wanted = ["#summary[open] button", "[data-move=keep]", "[data-pick]", "[data-move=quit]"];
  const control = wanted.map((selector) => document.querySelector(selector)).find(Boolean);
  const box = control?.getBoundingClientRect();
  return box ? [Math.round(box.x + 14), Math.round(box.y + box.height / 2)] : null;
})()"""
SEEN = """(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const [board, felt] = all("#board, .felt").map((each) => each.getBoundingClientRect());
  return {
    faults,
    fits: Math.abs(felt.width - board.width) < 2 && Math.abs(felt.height - board.height) < 2,
    picture: getComputedStyle(all(".laurel .art")[0]).backgroundImage.slice(0, 23),
    scores: all(".ranking li > :last-child").map((b) => parseInt(b.textContent)),
  };
})()"""


@pytest.fixture
def command(tmp_path):
    (tmp_path / "user.js").write_text('user_pref("network.dns.disabled", true);')  # no calling home
    flags = ["--headless", "--no-remote", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen([FIREFOX, *flags], stderr=subprocess.PIPE, text=True) as firefox:
        try:
            address = next(filter(None, (re.search(r"ws://\S+", line) for line in firefox.stderr)))
            with connect(
                f"{address[0]}/session", proxy=None, open_timeout=PATIENCE, max_size=None
            ) as socket:
                numbers = itertools.count()

                def ask(method, **params):
                    socket.send(
                        json.dumps({"id": next(numbers), "method": method, "params": params})
                    )
                    answer = json.loads(socket.recv(PATIENCE))
                    assert answer["type"] == "success", answer
                    return answer["result"]

                ask("session.new", capabilities={})
                yield ask
        finally:
            firefox.terminate()


@pytest.mark.skipif(not FIREFOX, reason="there is no Firefox on the PATH")
def test_a_game_is_played_to_its_end_with_presses_of_100_ms(command):
    tab = command("browsingContext.create", type="tab")["context"]

    def value(script):
        expression = f"JSON.stringify({script})"
        answer = command(
            "script.evaluate", expression=expression, target={"context": tab}, awaitPromise=False
        )
        return json.loads(answer["result"]["value"])

    def press(x, y):
        down, up = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        steps = [
            {"type": "pointerMove", "x": x, "y": y},
            down,
            {"type": "pause", "duration": 100},
            up,
        ]
        command(
            "input.performActions",
            context=tab,
            actions=[{"type": "pointer", "id": "mouse", "actions": steps}],
        )

    game = tr.load("llama", players=3, variants=["party", "no-drama"], options={"end_score": 20})
    with live() as (host, url):
        invitation = host.open(tr.Match.start(game, 3), [None, "heuristic", "heuristic"])
        token = host.join(invitation, "Ana")
        start = f"""() => {{
          sessionStorage["seat {invitation}"] = "{token}";
          window.faults = [];
          addEventListener("error", (event) => faults.push(event.message));
        }}"""
        command("script.addPreloadScript", functionDeclaration=start)
        command("browsingContext.setViewport", context=tab, viewport={"width": 390, "height": 700})
        command("browsingContext.navigate", context=tab, url=f"{url}#{invitation}", wait="complete")
        end = time.monotonic() + PATIENCE
        while (found := value(NEXT_CONTROL)) != "end":
            assert time.monotonic() < end, value("document.body.innerText")
            press(*found) if found else time.sleep(0.1)
        match = tr.Match.loads(host.record(token))
        assert value(SEEN) == {
            "faults": [],
            "fits": True,
            "picture": 'url("data:image/svg+xml',
            "scores": sorted(game.scores(match.state)),
        }
        assert not host.update(token).players[0].is_away
