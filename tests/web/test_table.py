"""The table in Chromium, on chosen deals. The page's time stands still until a test moves it."""

import shutil
import time
from operator import ne
from pathlib import Path
from random import Random

import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_rules.registry.loose_files import import_plugin
from tabletop_rules.rules.open_moves import random_move
from tabletop_rules.testing import scripted
from tests.web.chromium import QUIET, playwright, pytestmark  # noqa: F401
from tests.web.live import Table, live

EXAMPLES = Path(__file__).parents[2] / "examples"
INSTALLED = [game.name for game in tr.catalog().games]
PHONE, SMALL_PHONE, ON_ITS_SIDE = (375, 667), (375, 600), (844, 340)
PATIENCE = 120
STILL_TIME = """
let now = 0, last = 0;
const timers = new Map();
window.setTimeout = (run, ms) => {  // but for the one that waits for the server's heartbeat
  if (ms != 12000) return timers.set(++last, [now + ms, run]) && last;
};
window.clearTimeout = (id) => timers.delete(id);
window.pass = (ms) => {
  for (const end = now + ms; now < end; now += 10) {
    for (const [id, [due, run]] of timers) if (due <= now) timers.delete(id) && run();
  }
};
window.sent = [];
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
  sent.push(JSON.parse(text));
  send.call(this, text);
};
"""
HEARTS = """
    3c 4c 5c 2d 3d 4d 2s 3s 4s 2h 3h 4h 5h | 2c 6c ac 5d 6d 7d 5s 6s 7s 6h 7h 8h 9h |
    8d 9d 10d jd qd kd ad 8s 9s qs 10h jh qh | 7c 8c 9c 10c jc qc kc 10s js ks as kh ah
"""
expect = playwright.expect


@tr.variant("scripted-picture")
class ScriptedPicture(LlamaRules):
    def illustrate(self, thing):
        return """<svg xmlns="http://www.w3.org/2000/svg" onload="top.ran = true">
            <script>top.ran = true</script>
            <image href="/fetched.png" width="9" height="9"/></svg>"""


@tr.variant("undrawable")
class Undrawable(LlamaRules):
    def layout(self, view, events):
        raise ValueError


PLUGINS = [
    ScriptedPicture,
    Undrawable,
    *[
        import_plugin(str(next(EXAMPLES.glob(f"*/src/*/{name}.py"))))
        for name in ("hearts", "hanabi", "azul", "dominion")
        if name not in INSTALLED
    ],
]


def game(name, players=2, variants=(), **options):
    return tr.load(name, players=players, variants=variants, options=options, plugins=PLUGINS)


@pytest.fixture(scope="module")
def site():
    with live(PLUGINS) as (host, url), playwright.sync_playwright() as driver:
        yield (
            host,
            url,
            driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET),
        )


@pytest.fixture
def sit(site):
    """Opens a table on a match, and gives it with the page of a seat."""
    host, url, browser = site
    context, faults = browser.new_context(has_touch=True, reduced_motion="reduce"), []
    context.set_default_timeout(PATIENCE * 1000)
    expect.set_options(timeout=PATIENCE * 1000)

    def opened(match, seat=0, size=PHONE, clock=None, ready=".mine"):
        table, page = Table(host, url, match, clock), context.new_page()
        page.on("pageerror", faults.append)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.add_init_script(STILL_TIME + table.sitting(seat))
        page.goto(table.url)
        page.wait_for_selector(ready)
        wait(page, 2000)
        return table, page

    yield opened
    context.close()
    assert faults == []


def wait(page, ms):
    page.evaluate("ms => pass(ms)", ms)


def until(page, selector):
    """Lets the page's time run until this shows."""
    end = time.monotonic() + PATIENCE
    while not page.evaluate("s => Boolean(document.querySelector(s) ?? pass(200))", selector):
        assert time.monotonic() < end, page.inner_text("body")


def middle(page, selector):
    box = page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap(page, selector):
    """Wherever it is, whether it takes input or not."""
    page.touchscreen.tap(*middle(page, selector))


def sent(page):
    return [each.get("move", each["do"]) for each in page.evaluate("sent") if "do" in each]


def labels(page, selector):
    found = page.locator(selector).evaluate_all("all => all.map(each => each.ariaLabel)")
    return [each.removesuffix("\ufe0e") for each in found]


def no_drama_to_quit():
    return scripted(game("llama", variants=["no-drama"]), "draw", "quit")


def test_a_second_tap_does_not_answer_the_question_that_the_first_has_raised(sit):
    _, page = sit(no_drama_to_quit())
    tap(page, "[data-move=quit]")
    page.wait_for_selector("[data-move=keep]")
    assert page.inner_text("#status").startswith("You may use the No Drama card")
    wait(page, 200)
    tap(page, "[data-move=keep]")
    page.press("[data-move=keep]", "Enter")
    assert sent(page) == ["quit"]
    wait(page, 400)
    tap(page, "[data-move=keep]")
    assert sent(page) == ["quit", "keep"]


def test_a_press_that_began_before_a_card_could_be_played_does_not_play_it(sit):
    table, page = sit(scripted(game("llama", hand_size=1), shuffles=["1 | 3 | 3"]), seat=1)
    page.mouse.move(*middle(page, ".mine [data-card]"))
    table.play("draw")
    page.wait_for_selector("[data-pick]")
    wait(page, 400)
    page.mouse.down()
    wait(page, 100)
    page.mouse.up()
    assert sent(page) == []
    page.mouse.down()
    wait(page, 100)
    page.mouse.up()
    assert sent(page) == ["play 3"]


def test_a_plus_card_does_not_play_its_neighbour(sit):
    party = game("llama", variants=["party"], hand_size=3)
    _, page = sit(scripted(party, shuffles=["3+ 4 4 | 1 1 1 | 3"]))
    tap(page, "[data-pick$='3+']")
    page.wait_for_selector(".mine [data-count='2'] [data-pick]")
    wait(page, 200)
    tap(page, "[data-pick]")
    assert sent(page) == ["play 3+"]


def ouch(*moves, top):
    return scripted(game("ouch", turn_cards=False), *moves, shuffles=[top])


def test_a_cactus_takes_no_tap_while_the_last_one_lies_turned_over_on_it(sit):
    fennec = next(card for card in game("ouch").deck if card.animal == "fennec")
    edge = next(each for each in ("top", "left", "right", "bottom") if each not in fennec.thorns)
    _, page = sit(ouch(top=fennec.name))
    grip = f"[data-move='flip 1 {edge}']"
    page.press(grip, "Enter")
    page.wait_for_selector(".was .held.safe", state="attached")
    wait(page, 1000)
    page.press(grip, "Enter")
    assert sent(page) == [f"flip 1 {edge}"]
    wait(page, 1000)
    page.press(grip, "Enter")
    assert len(sent(page)) == 2


def test_a_prick_that_forces_a_discard_shows_the_card_and_is_told_whole(sit):
    match = ouch("flip 1 left", "flip 2 left", top="blue-1-t white-1-t red-2-tb")
    table, page = sit(match, size=SMALL_PHONE)
    table.play("flip 3 top")
    page.wait_for_selector("[data-card=red-2-tb] .held.pricked")
    assert page.inner_text("#recent p:last-child").startswith("Ana picks cactus 3 by the top.")
    assert page.locator("#recent").evaluate("strip => strip.scrollHeight <= strip.clientHeight + 1")


def test_the_last_card_of_a_trick_is_drawn_and_a_wrong_card_gets_the_rules_reason(sit):
    table, page = sit(scripted(game("hearts", 4, passing="none"), shuffles=[HEARTS]))
    tap(page, ".mine [data-card='5h']")
    expect(page.locator("#reason")).to_have_text("It is not your turn.")
    for card in ("2c", "ad", "7c"):
        table.play(f"play {card}")
    until(page, "#bar.awaited")
    wait(page, 1000)
    assert page.locator("[data-zone=trick] .caption").all_inner_texts() == ["Bo", "Cy", "Di"]
    page.locator(".mine [data-card]").last.tap()
    expect(page.locator("#reason")).to_have_text("You must follow with clubs")
    table.play("play 3c")
    page.wait_for_selector(".step")
    assert labels(page, "[data-zone=trick] [data-card]") == ["2♣", "A♦", "7♣", "3♣"]
    wait(page, 1200)
    assert labels(page, "[data-zone=trick] [data-card]") == []


def test_a_fourth_pick_keeps_the_three_and_received_cards_are_marked(sit):
    table, page = sit(scripted(game("hearts", 4), shuffles=[HEARTS]))
    for card in ("3c", "4c", "5c", "2d"):
        page.press(f"[data-pick$='/{card}']", "Enter")
    assert labels(page, "[aria-pressed=true]") == ["3♣", "4♣", "5♣"]
    assert page.inner_text("#reason") == "Put a card back first."
    for seat, cards in enumerate(["3c 4c 5c", "5d 6d 7d", "8d 9d qs", "as ks ah"]):
        table.play(f"pass {cards}", seat)
    until(page, ".received")
    assert sorted(labels(page, ".received")) == ["A♠", "A♥", "K♠"]


def test_a_hint_marks_its_cards_in_numbered_slots(sit):
    deal = "red-1 red-2 red-3 red-4 red-5 | blue-1 yellow-1 blue-2 green-1 white-1"
    table, page = sit(scripted(game("hanabi"), shuffles=[deal]), seat=1)
    table.play("hint 1 blue")
    page.wait_for_selector(".pin")
    marked = page.locator(".mine .fill .face:has(.pin:text('blue')) .caption").all_inner_texts()
    assert [each.splitlines()[0] for each in marked] == ["slot 1", "slot 3"]


@pytest.mark.parametrize("clock", [None, 600])
def test_a_summary_waits_unless_a_clock_runs_and_never_hides_that(sit, clock):
    table, page = sit(scripted(game("llama", end_score=400), "quit"), seat=1, clock=clock)
    table.play("quit")
    until(page, ".bubble [data-card]")
    until(page, "#summary[open]")
    if clock:
        x, y = middle(page, "#clock")
        assert page.evaluate(f"document.elementFromPoint({x}, {y}).id") == "clock"
    wait(page, 5000 if clock else 60_000)
    assert page.is_visible("#summary") == (not clock)


def test_the_ending_ranks_the_players_and_a_double_tap_does_not_play_again(sit):
    match = scripted(game("llama", 3, hand_size=1, end_score=1), "quit", "quit", shuffles=["5 2 5"])
    table, page = sit(match, seat=1)
    table.play("quit")
    until(page, ".ending[open]")
    assert page.inner_text("#summary h2") == "You win!"
    ranks = [" ".join(each.split()) for each in page.locator(".ranking li").all_inner_texts()]
    assert ranks == ["★ Bo 2 points", "2 Ana 5 points", "2 Cy 5 points"]
    wait(page, 1000)
    tap(page, "[data-do=go-on]")
    wait(page, 200)
    tap(page, "[data-do=rematch]")
    assert (page.is_visible("#summary"), sent(page)) == (False, [])


PLACES = """() => [...document.querySelectorAll("#bar, .felt, .seat, .slot")].map((each) => {
  const { x, y, width, height } = each.getBoundingClientRect();
  return [each.dataset.slot ?? each.id, x, y, width, height];
})"""
HIDDEN = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const felt = all("#board")[0].getBoundingClientRect();
  const isOutside = (each) => {
    const { left, top, right, bottom } = each.getBoundingClientRect();
    return left < felt.left || top < felt.top || right > felt.right || bottom > felt.bottom;
  };
  const isClipped = (each) =>
    each.scrollHeight > each.clientHeight + 2 || each.scrollWidth > each.clientWidth + 2;
  return [
    ...all(".fill .card").filter(isOutside),
    ...all(".fill :is(.noted, .tile), #bar").filter(isClipped),
    ...all("#bar").filter((bar) => bar.getBoundingClientRect().bottom > innerHeight),
  ].map((each) => each.ariaLabel ?? each.id);
}"""


@pytest.mark.parametrize(
    ("name", "players", "variants", "size"),
    [
        ("llama", 6, ["party", "no-drama"], SMALL_PHONE),
        ("llama-dice", 4, [], ON_ITS_SIDE),
        ("ouch", 3, [], PHONE),
        ("azul", 2, [], PHONE),
        ("dominion", 2, [], PHONE),
    ],
)
def test_nothing_moves_or_hides_in_play(sit, name, players, variants, size):
    table, page = sit(tr.Match.start(game(name, players, variants), 11), size=size)
    places, random = page.evaluate(PLACES), Random(1)
    for _ in range(12):
        lines = page.locator("#log li").count()
        table.play(random_move(table.view(table.view().to_move).legal_actions, random))
        until(page, f"#log li:nth-child({lines + 1})")
        wait(page, 5000)
        page.keyboard.press("Escape")
        wait(page, 5000)
        assert [pair for pair in zip(places, page.evaluate(PLACES), strict=True) if ne(*pair)] == []
        assert page.evaluate(HIDDEN) == []


def test_the_badges_in_the_centre_keep_their_size(sit):
    _, page = sit(tr.Match.start(game("llama", 6, ["party", "no-drama"]), 11), size=SMALL_PHONE)
    assert page.locator("[data-slot=':'] > .fill").evaluate("fill => fill.style.scale") == "1"


def test_a_picture_runs_no_script_and_loads_nothing(sit):
    _, page = sit(tr.Match.start(game("llama", variants=["scripted-picture"]), 1))
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.reload()
    art = page.locator(".mine .fill .art").first
    assert art.evaluate("art => getComputedStyle(art).backgroundImage").startswith('url("data:')
    page.screenshot()  # which has it painted
    assert (page.evaluate("window.ran"), [url for url in asked if "fetched" in url]) == (None, [])


def test_a_table_that_has_closed_can_be_removed(sit):
    table, page = sit(tr.Match.start(game("llama", variants=["undrawable"])), ready="#kept button")
    page.on("dialog", lambda asked: asked.accept())
    page.click("#kept [data-do=remove]")
    page.wait_for_selector("#problem:has-text('table is gone')")
    with pytest.raises(tr.IllegalAction, match="table is gone"):
        table.view()
