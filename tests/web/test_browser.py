"""Two people and a bot play whole games in Chromium, against a real `tabletop serve`."""

import signal
import sys
import time

import pytest

import tabletop_rules as tr
from tabletop_rules.registry.loose_files import import_plugin
from tests.web import chromium
from tests.web.chromium import PATIENCE, PLUGINS, log, open_table, play_until, press_key

browse, server, pytestmark = chromium.browse, chromium.server, chromium.pytestmark


@pytest.mark.parametrize(
    ("game", "variants", "options"),
    [
        ("llama", ["party", "no-drama"], {"end_score": "25"}),
        ("ouch", [], {"cards_to_end": "5"}),
        ("goofspiel", [], {"cards": "7"}),
    ],
)
def test_two_people_and_a_bot_finish_a_game(server, browse, game, variants, options):
    ana, bo = browse(1280), browse(390)
    link = open_table(ana, server.url, game, variants, options)
    bo.goto(link)
    bo.wait_for_selector("[name=name]:focus")
    bo.keyboard.type("Bo\n")
    for page in (ana, bo):
        page.wait_for_selector(".mine")
    dealt = len(log(bo))

    play_until(ana, bo, lambda: len(log(bo)) > dealt + 2)
    before = log(bo)
    bo.reload()
    bo.wait_for_selector(".mine")
    assert (bo.inner_text(".mine .fill .name"), log(bo)[: len(before)]) == ("Bo", before)

    server.restart(lambda: ana.wait_for_selector("#problem:has-text('does not answer')"))
    for page in (ana, bo):
        page.wait_for_selector("#problem:empty", state="attached")
    play_until(ana, bo, lambda: all(page.is_visible("[data-do=rematch]") for page in (ana, bo)))

    ana.keyboard.press("Escape")
    with ana.expect_download() as download:
        ana.click("[data-do=record]")
    match = tr.Match.load(download.value.path(), plugins=list(map(import_plugin, PLUGINS)))
    assert match.game.is_over(match.state)
    assert {name: str(match.game.options[name]) for name in options} == options
    assert (set(match.game.variants), set(match.seats)) == (set(variants), {0, 1, 2})
    names = [name or f"Bot {seat + 1}" for seat, name in enumerate(match.meta["names"])]
    for name, page in (("Ana <b>", ana), ("Bo", bo)):
        told = [match.game.narrate(e, names=names) for e in match.events(names.index(name))]
        assert log(page) == [text.partition("\n")[0] for text in told]
    assert link.partition("#")[2] not in server.output

    ana.click("[data-do=rematch]")
    bo.wait_for_selector("#notices:has-text('Ana <b> wants to play again')")
    bo.keyboard.press("Escape")
    bo.click("[data-do=rematch]")
    for page in (ana, bo):
        page.wait_for_selector("#scores [data-do=record]")


def test_several_cards_are_picked_and_confirmed_in_another_language(server, browse):
    page = browse(390)
    open_table(page, server.url, "llama-dice", [], {"hand_size": "12"})
    page.click("[data-do=start]")
    page.select_option("#language", "de")
    page.wait_for_selector("html[lang=de] .mine")
    end = time.monotonic() + PATIENCE
    while not page.locator("[aria-pressed]").count():
        assert time.monotonic() < end
        page.evaluate(
            "document.querySelector('#summary[open] button, [data-move=roll], [data-do=rematch], "
            "[data-pick]:not([aria-pressed])')?.click()"
        )
    for picked in (1, 2):
        press_key(page.locator("[aria-pressed=false]:not(.left-out)").first, "Space")
        assert page.locator("[aria-pressed=true]").count() == picked
    labels = [
        card.get_attribute("aria-label") for card in page.locator("[aria-pressed=true]").all()
    ]
    assert page.inner_text("#confirm .primary") == f"{' und '.join(labels)} abwerfen"
    page.click("#confirm .primary")
    page.wait_for_selector(f"#log li:has-text('Ana <b> wirft {' '.join(labels)} ab.')")


def test_a_seat_outlasts_a_start_with_the_wrong_database(server, browse, tmp_path):
    page = browse(1280)
    open_table(page, server.url, "llama", [], {})
    page.click("[data-do=start]")
    page.wait_for_selector(".mine")
    (tmp_path / "away").mkdir()

    def move_files(source, target):
        for file in target.glob("tabletop.sqlite*"):
            file.unlink()
        for file in source.glob("tabletop.sqlite*"):
            file.rename(target / file.name)

    server.restart(lambda: move_files(tmp_path, tmp_path / "away"))
    page.wait_for_selector("#problem:has-text('link is wrong')")
    server.restart(lambda: move_files(tmp_path / "away", tmp_path))
    page.wait_for_selector("#problem:empty", state="attached")
    assert page.inner_text(".mine .fill .name") == "Ana <b>"


HOUSE_RULE = """
import tabletop_rules as tr
from tabletop_llama import LlamaRules

@tr.variant("house")
class House(LlamaRules):
    def card_penalty(self, card):
        return {}
"""


def test_a_table_outlasts_an_edit_to_its_rules_and_gives_its_record(server, browse, tmp_path):
    def edit(penalty):
        server.restart(lambda: (tmp_path / "house.py").write_text(HOUSE_RULE.format(penalty)))

    server.plugins.append("house.py")
    edit(5)
    page = browse(390)
    open_table(page, server.url, "llama", ["house"], {"end_score": "1"})
    page.click("[data-do=start]")
    page.click("[data-move=quit]")
    page.wait_for_selector("[data-do=rematch]", state="attached")
    edit(30)
    page.wait_for_selector("#problem:has-text('rules have been edited')")
    page.reload()
    with page.expect_download() as download:
        page.click("#kept [data-do=record]")
    match = tr.Match.load(download.value.path(), plugins=[house_rule(tmp_path, 5)])
    assert match.game.is_over(match.state)
    edit(5)
    page.wait_for_selector(".mine")
    assert page.inner_text("#kept") == ""


def house_rule(folder, penalty):
    (path := folder / "as_played.py").write_text(HOUSE_RULE.format(penalty))
    return import_plugin(str(path))


def pair(server, ana, bo):
    link = open_table(ana, server.url, "llama", [], {})
    bo.goto(link)
    bo.fill("[name=name]", "Bo")
    bo.keyboard.press("Enter")
    for page in (ana, bo):
        page.wait_for_selector(".mine")
    return link


def test_one_browser_keeps_two_seats_and_one_of_them_moves_to_a_phone(server, browse):
    ana, phone = browse(1280), browse(390)
    link, third = pair(server, ana, browse(1280, ana)), browse(1280, ana)
    third.goto(link)
    third.wait_for_selector("#notices:has-text('only watching')")
    assert third.locator("#resume button").all_inner_texts() == [
        "Go back to my seat: Ana <b>",
        "Go back to my seat: Bo",
    ]
    ana.click("[data-do=menu]")
    ana.click("[data-do=offer]")
    ana.wait_for_selector("#handover[open]")
    phone.goto(ana.input_value("#handover input"))
    phone.click("#resume button")
    assert (phone.inner_text(".mine .fill .name"), phone.url) == ("Ana <b>", link)
    ana.wait_for_selector("#problem:has-text('moved to another device')")
    phone.on("dialog", lambda asked: asked.accept())
    phone.click("[data-do=menu]")
    phone.click("[data-do=remove]")
    third.wait_for_selector("#problem:has-text('table is gone')")


def test_a_draw_is_taken_back_with_consent(server, browse):
    ana, bo = browse(1280), browse(390)
    pair(server, ana, bo)
    while not (first := [page for page in (ana, bo) if page.is_visible("#bar.awaited")]):
        ana.wait_for_timeout(50)
    mover, other = (ana, bo) if first == [ana] else (bo, ana)
    mover.click("[data-move=draw]")
    other.wait_for_selector("#bar.awaited")
    mover.wait_for_selector("[data-do=take-back]:enabled")
    mover.click("[data-do=take-back]")
    other.wait_for_selector("#notices li:has-text('draws a card')")
    other.click("[data-do=agree]")
    mover.wait_for_selector("#bar.awaited")
    assert log(mover)[-1].endswith("takes a move back.")


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGSTOP")
def test_a_connection_that_goes_silent_is_noticed(server, browse):
    page = browse(390)
    open_table(page, server.url, "llama", [], {})
    server.process.send_signal(signal.SIGSTOP)
    page.wait_for_selector("#problem:has-text('does not answer')")
    server.process.send_signal(signal.SIGCONT)
    page.wait_for_selector("#problem:empty", state="attached")


def test_a_saved_game_is_played_on_from_a_chosen_move(server, browse, tmp_path):
    page, game = browse(390), tr.load("llama", players=2, variants=["party"])
    tr.Match.start(game, 7).play("draw").play("draw").save(tmp_path / "saved.json")
    page.goto(server.url)
    if PLUGINS:
        page.click("button.back")
    page.click("button[data-game='']")
    page.set_input_files("[name=record]", tmp_path / "saved.json")
    page.fill("[name=moves]", "1")
    page.check("[name=seat][value='1']")
    page.check("[name='seat:0'][value=random]")
    page.fill("[name=name]", "Ana")
    page.click(".send button")
    page.wait_for_selector("#bar.awaited")
    *_, move, notice = log(page)
    assert (move, notice[:20]) == ("Bot 1 draws a card.", "This deal was chosen")
