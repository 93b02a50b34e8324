"""The lobby in Chromium, on a phone. The tests hold back the answers and the clock themselves."""

import shutil

import pytest

from tests.web.chromium import QUIET, Server, playwright, pytestmark  # noqa: F401

expect = playwright.expect
expect.set_options(timeout=60_000)
HEADER = "colour;shown;flowers;thorns;count\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("lobby"))
    with playwright.sync_playwright() as driver:
        yield server, driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
    server.kill()
    assert "Traceback" not in server.output


@pytest.fixture
def page(site):
    server, browser = site
    phone = browser.new_context(viewport={"width": 375, "height": 667}, has_touch=True)
    phone.set_default_timeout(60_000)
    page, faults = phone.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
    page.add_init_script("history.state || history.replaceState({}, '')")  # past a plugin's game
    page.clock.install(time=0)
    page.goto(server.url)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    phone.close()
    assert faults == []


def choose(page, game):
    page.tap(f"button[data-game='{game}']")
    page.tap("form summary")
    checked(page)


def checked(page):
    page.wait_for_selector("form[aria-busy=false]")


def field(page, name):
    return page.locator(f"[name='{name}']")


def problem(page, name):
    return page.locator(f"[data-slot='problem:{name}']")


def held(page, change):
    """The check that a change asks for, which gets no answer until the test lets it go on."""
    routes = []
    page.route("**/check", lambda route: route.continue_() if routes else routes.append(route))
    change()
    while not routes:
        page.wait_for_timeout(10)
    return routes[0]


def centre(page, selector):
    page.locator(selector).tap(trial=True)
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def stop_the_clock(page):
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 10)


def double_tap(page, selector):
    where = centre(page, selector)
    stop_the_clock(page)
    page.touchscreen.tap(*where)
    page.clock.run_for(200)
    page.touchscreen.tap(*where)
    page.clock.resume()


def values(page):
    return page.evaluate("[...new FormData(document.querySelector('form'))].map(String)")


def upload(page, text):
    with page.expect_file_chooser() as chooser:
        page.tap("[data-choose]")
    chooser.value.set_files({"name": "mine.csv", "mimeType": "", "buffer": text.encode("utf-16")})


def test_a_change_of_language_keeps_the_form_and_translates_its_problem(page):
    choose(page, "ouch")
    field(page, "name").fill("Оля")
    page.tap("[name=players][value='4']")
    page.tap("[name='seat:3'][value=ismcts]")
    field(page, "variant:kids").tap()
    field(page, "option:kids.animals").select_option("off")
    field(page, "option:cards_to_end").fill("many")
    upload(page, HEADER + "blue;1;1;top;9")
    expect(page.get_by_text("9 cards, 0 animals")).to_be_visible()
    before = values(page)
    page.select_option("#language", "uk")
    expect(problem(page, "option:cards_to_end")).to_have_text("Введіть ціле число від 1 до 100.")
    expect(page.get_by_text("9 карт, 0 тварин")).to_be_visible()
    assert values(page) == before
    page.go_back()
    page.tap("button[data-game=ouch]")
    assert values(page) == before


def test_a_late_answer_undoes_nothing_and_the_table_has_what_was_chosen(page):
    choose(page, "llama")
    late = held(page, lambda: field(page, "option:hand_size").fill("0"))
    field(page, "option:hand_size").fill("4")
    page.tap("[name=players][value='5']")
    page.tap("[name='seat:4'][value=random]")
    field(page, "variant:party").tap()
    field(page, "name").fill("Ana")
    checked(page)
    before = values(page)
    with page.expect_request_finished(lambda request: request == late.request):
        late.continue_()
    page.wait_for_timeout(200)
    assert (values(page), problem(page, "option:hand_size").inner_text()) == (before, "")
    # The table is opened before the server has heard of the last change.
    held(page, lambda: page.tap("[name=players][value='2']"))
    page.tap(".send button")
    expect(page.locator(".room li")).to_have_count(2)
    expect(page.locator("#set-up")).to_contain_text("L.L.A.M.A. + Party Edition")
    expect(page.locator("#set-up")).to_contain_text("Cards in hand: 4")


def test_an_answer_during_a_press_neither_moves_nor_swallows_it(page):
    choose(page, "llama")
    for target, result in [("[name='option:must_play']", ":checked"), ("[data-rules]", "")]:
        late = held(page, lambda r=result: field(page, "option:hand_size").fill("30" if r else "3"))
        page.mouse.move(*centre(page, target))
        stop_the_clock(page)
        page.mouse.down()
        with page.expect_response("**/check"):
            late.continue_()
        page.wait_for_timeout(100)
        page.mouse.up()
        page.clock.resume()
        checked(page)
        expect(page.locator(target + result)).to_be_visible()
    expect(page.locator("form dialog")).to_contain_text("everyone is dealt 3 cards")


def test_a_problem_stands_by_its_field_until_it_is_mended_from_any_field(page):
    choose(page, "llama-dice")
    field(page, "option:hand_size").fill("7")
    page.tap("form summary")
    page.tap("[name=players][value='6']")
    expect(problem(page, "option:hand_size")).to_contain_text("choose from 1 to 6")
    page.tap(".send button")
    expect(field(page, "name")).to_be_focused()
    page.keyboard.type("Ana\n")
    expect(field(page, "option:hand_size")).to_be_focused()
    expect(problem(page, "option:hand_size")).to_be_in_viewport()
    page.tap("[name=players][value='5']")
    expect(page.locator(".problem:visible, [aria-invalid=true]")).to_have_count(0)


def test_a_deck_outlasts_a_cancelled_picker_and_is_corrected_under_the_same_name(page):
    choose(page, "ouch")
    with page.expect_download() as download:
        page.tap("a[download]")
    upload(page, download.value.path().read_text())
    expect(page.get_by_text("44 cards, 8 animals")).to_be_visible()
    upload(page, HEADER + "green;1;1;top;9")
    expect(problem(page, "option:deck")).to_contain_text("Line 2, column colour")
    upload(page, HEADER + "blue;1;1;top;9")
    expect(problem(page, "option:deck")).to_be_empty()
    with page.expect_file_chooser() as chooser:
        page.tap("[data-choose]")
    chooser.value.set_files([])
    field(page, "option:deck").dispatch_event("cancel")
    field(page, "name").fill("Ana")
    page.tap("[name='seat:1'][value=random]")
    page.tap(".send button")
    expect(page.locator("#rules")).to_contain_text("Each flower")
    expect(page.locator("#rules")).not_to_contain_text("fennec, you may")


@pytest.mark.parametrize("path", ["words", "lobby", "check", "tables"])
def test_a_request_that_gets_no_answer_is_tried_again(page, path):
    choose(page, "llama")
    field(page, "name").fill("Ana")
    checked(page)
    page.route(f"**/{path}", lambda route: route.abort())
    page.tap(".send button") if path == "tables" else page.reload()
    expect(page.locator("#problem")).to_contain_text("Trying again")
    page.unroute(f"**/{path}")
    page.wait_for_selector(".room" if path == "tables" else "form[aria-busy=false]")
    expect(page.locator("#problem")).to_be_empty()


def test_a_double_tap_does_one_thing(page):
    opened = []
    page.on("request", lambda sent: sent.url.endswith("/tables") and opened.append(sent))
    choose(page, "ouch")
    field(page, "name").fill("Ana")
    before = values(page)
    double_tap(page, "button.back")
    expect(page.locator("#shelf")).to_be_visible()
    double_tap(page, "button[data-game=ouch]")
    assert values(page) == before
    double_tap(page, ".variant")
    expect(field(page, "variant:kids")).to_be_checked()
    before = values(page)
    page.tap("[data-rules]")
    double_tap(page, "[data-close]")
    checked(page)
    assert (values(page), opened) == (before, [])
    page.route("**/tables", lambda route: None)
    double_tap(page, ".send button")
    page.keyboard.press("Enter")
    page.wait_for_timeout(100)
    assert len(opened) == 1


def test_a_wrong_link_leads_to_the_lobby_which_leads_back_to_my_seat(page):
    choose(page, "llama")
    field(page, "name").fill("Ana")
    page.tap(".send button")
    link = page.input_value("#link")
    page.evaluate("sessionStorage.clear()")  # as in a new tab
    page.goto(link[:-1])
    page.tap("#way-back")
    expect(page.locator(".tables")).to_contain_text("Ana, medium bot")
    page.tap(".tables button")
    expect(page.locator("[data-do=start]")).to_be_visible()
    assert page.url == link


def test_the_waiting_room_keeps_a_guests_typing_and_takes_no_second_tap(page, site):
    choose(page, "llama")
    field(page, "name").fill("Ana")
    page.tap("[name='seat:2'][value='']")
    page.tap(".send button")
    link = page.input_value("#link")
    page.evaluate("sessionStorage.clear()")
    page.reload()
    page.tap("form.join button")
    expect(page.locator(".join .problem")).to_contain_text("has that name already")
    field(page, "name").fill("B")
    page.keyboard.press("Home")
    expect(page.locator(".join .problem")).to_be_empty()
    with site[1].new_page() as other:
        other.goto(link)
        other.fill("[name=name]", "Cy")
        other.click("form.join button")
        expect(page.locator("#seated")).to_contain_text("Cy")
        other.click("[data-do=leave]")
        expect(page.locator("#seated")).not_to_contain_text("Cy")
    page.keyboard.type("Al")
    page.select_option("#language", "de")
    expect(page.locator("[lang=de] [name=name]")).to_have_value("AlB")
    page.locator("form.join button").tap(trial=True)
    stop_the_clock(page)
    page.tap("form.join button")
    leave = page.locator("[data-do=leave]")
    leave.tap(force=True)
    page.clock.resume()
    page.tap(".room [data-do=copy]")
    expect(page.locator("#seated")).to_contain_text("AlB")
