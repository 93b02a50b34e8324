"""Making moves in Chromium: part by part, with boxes, and while another seat moves."""

from pathlib import Path

import pytest

from tests.web.chromium import browse, open_table, playwright, press_key, pytestmark, server  # noqa: F401

RED_OF_TRAY_1 = "[data-zone=trays] [data-pile='1'] [data-card=red]"


@pytest.fixture
def seats(server, browse):  # noqa: F811
    """The page of the seat that has the turn, and a way to make the other one knock."""
    server.plugins.append(str(Path(__file__).with_name("fair.py")))
    server.restart(lambda: None)
    ana, bo = browse(375), browse(375)
    bo.goto(open_table(ana, server.url, "fair", [], {}))
    bo.fill("[name=name]", "Bo <i>")
    bo.keyboard.press("Enter")
    for page in (ana, bo):
        page.set_default_timeout(20_000)
        page.wait_for_selector("#confirm button")
    page, other = (ana, bo) if ana.is_visible("#bar.awaited") else (bo, ana)

    def knock():
        before = page.locator("#log li").count()
        other.click("[data-move=knock]")
        playwright.expect(page.locator("#log li")).to_have_count(before + 1)

    return page, knock


def did(page, move):
    playwright.expect(page.locator("#log li").last).to_have_text(f"Did {move}.")


def press(page, *labels):
    for label in labels:
        page.locator("#controls").get_by_role("button", name=label, exact=True).click()


def options(page):
    return page.locator(".parts").inner_text().split()


def test_a_move_is_chosen_part_by_part(seats):
    page, knock = seats
    assert (
        page.inner_text("[data-move='greet 1']") == f"Greet {page.inner_text('.north .fill .name')}"
    )
    assert options(page) == ["Take", "·", "Tray:", "0", "1", "2"]
    press(page, "1")
    assert options(page) == ["Tile:", "red", "blue"]
    press(page, "blue")
    assert options(page) == ["Line:", "1", "2", "rubbish"]
    press(page, "Back", "red")
    knock()
    assert options(page) == ["Line:", "2", "rubbish"]
    press(page, "rubbish")
    did(page, "take 1 red 3")

    page.click(RED_OF_TRAY_1)
    assert page.locator(".mine [data-spot]").count() == 1
    page.click("[data-zone=middle] [data-card=blue]")
    page.click(".mine [data-pile='1']")
    did(page, "take 0 blue 1")

    page.click("[data-cell=c1]")
    press_key(page.locator(RED_OF_TRAY_1), "Enter")
    page.keyboard.press("Escape")
    press_key(page.locator("[data-cell=b1]"), "Space")
    did(page, "mark b1")
    assert page.locator("#log li:has-text('Did')").count() == 3
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_cards_are_picked_with_equal_ones_with_none_and_off_the_table(seats):
    page, knock = seats
    press(page, "Swap no cards")
    did(page, "swap")
    for nth in (0, 1):
        press_key(page.locator(".mine [data-pick$='/a']").nth(nth), "Space")
        knock()
    press(page, "Swap a a")
    did(page, "swap a a")
    for nth in (0, 1):
        page.locator("[data-pick='/gift']").nth(nth).click()
    press(page, "Wish gift gift")
    did(page, "wish gift gift")


def test_what_is_typed_outlasts_another_seats_move_and_a_refusal_and_stays_text(seats):
    page, knock = seats
    page.get_by_label(f"Chips 4–{10**18 - 1}").fill("3")
    press(page, "Bet … chips")
    page.get_by_label("Chips").fill(str(10**17 + 1))
    page.get_by_label("Word").click()
    page.keyboard.type("tak")
    knock()
    page.keyboard.type("en")
    press_key(page.get_by_label("Word"), "Enter")
    page.wait_for_selector("#problem:has-text('name taken 1')")
    assert page.get_by_label("Word").input_value() == "taken"
    press(page, "Bet … chips")
    did(page, f"bet {10**17 + 1}")
    assert page.get_by_label("Word").input_value() == ""
    page.get_by_label("Word").fill("<img src=x> {n} &lt;")
    page.get_by_label("Count 1–3").fill("2")
    press(page, "Name")
    did(page, "name <img src=x> {n} &lt; 2")
    assert page.locator("#log li:has-text('Did')").count() == 2


def test_parts_come_in_any_order_and_a_card_with_two_uses_is_confirmed(server, browse):  # noqa: F811
    server.plugins.append(str(Path(__file__).with_name("gems.py")))
    server.restart(lambda: None)
    ana, bo = browse(375), browse(375)
    bo.goto(open_table(ana, server.url, "gems", [], {}))
    bo.fill("[name=name]", "Bo")
    bo.keyboard.press("Enter")
    for page in (ana, bo):
        page.wait_for_selector("#prompt:not(:empty)")
        page.wait_for_selector("[data-zone=market]")
    page = ana if ana.is_visible("#bar.awaited") else bo
    buttons = page.locator(".parts button")
    playwright.expect(buttons).to_have_text(["white", "blue", "sea green", "red"])
    press(page, "red")
    assert sorted(buttons.all_inner_texts()) == ["blue", "sea green", "white"]
    press(page, "blue", "white")
    did(page, "take white blue red")
    page.click("[data-zone=market] [data-card=ship]")
    press(page, "Reserve ship")
    did(page, "reserve ship")
