"""The form that makes a table, built on what each game describes of itself."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, Final

import attrs

from tabletop_rules.description.whole import fixed_teams
from tabletop_rules.display import markup
from tabletop_rules.display.markup import Content, Html, tag
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import TabletopError
from tabletop_rules.records.match import Match
from tabletop_rules.registry.discovery import catalog, find, usual_bot
from tabletop_rules.registry.offers import Offer, summary_of
from tabletop_rules.rules.sides import Sides
from tabletop_rules.variants.stacking import Stack
from tabletop_rules.web.orders import Order, bounds
from tabletop_rules.web.reading import rules_html, speaker_for
from tabletop_rules.web.room import field

_CLOCKS: Final = (15, 30, 60, 120, 300)


def lobby(order: Order, language: str) -> Html:
    """The form as it is filled so far. It is drawn again when the game or the seats change."""
    offers, say, problem = catalog(plugins=order.plugins), speaker_for(None, language), None
    chosen = find(offers, "game", order.game)
    try:
        game: Game | None = order.plain_game()
    except TabletopError as error:
        game, problem = None, str(error)
    games = [
        _choice("radio", "game", name, offer, Stack(offer.item, ()), name == order.game, language)
        for name, offer in named(offers.games).items()
    ]
    variants = [
        _choice(
            "checkbox",
            "variants",
            name,
            offer,
            Stack(chosen.item, (offer.item,)),
            name in order.variants,
            language,
        )
        for name, offer in named([v for v in offers.variants if v.game == chosen.name]).items()
    ]
    bots = list(named([bot for bot in offers.bots if bot.game in (None, chosen.name)]))
    teams = fixed_teams(game.rules) if game else ()
    seats = _seats(order, chosen, bots, usual_bot(offers, chosen.name), teams, say)
    match = order.chosen_match()
    choices = (
        _group(say.text("Game"), tag("div", "choices", games)),
        _group(say.text("Variants"), tag("div", "choices", variants)) if variants else None,
    )
    return tag(
        "form",
        "lobby",
        tag("h1", "", say.text("A new table")),
        tag("h2", "", str(match.game)) if match else choices,
        _group(say.text("Players"), seats),
        _details(game, order, language, say) if game and not match else None,
        _saved_game(match, say),
        tag("p", "problem", problem, role="alert", id="form-problem"),
        tag("button", "primary", say.text("Open the table"), disabled=game is None),
    )


def named(offers: Any) -> dict[str, Offer]:
    """Offers by the name that loads each: with its distribution, if two have one name."""
    rivals = {(offer.name, offer.distribution) for offer in offers}
    shared = {name for name, _ in rivals if sum(name == other for other, _ in rivals) > 1}
    return {f"{o.distribution}:{o.name}" if o.name in shared else o.name: o for o in offers}


def _group(title: str, *content: Content) -> Html:
    return tag("fieldset", "", tag("legend", "", title), content)


def _choice(
    kind: str, group: str, name: str, offer: Offer, stack: Stack, is_on: bool, language: str
) -> Html:
    box = tag("input", type=kind, name=group, value=name, checked=is_on, data_redraws=True)
    summary = speaker_for(stack, language).say(summary_of(offer.item)).replace("`", "")
    return tag("label", "choice", box, tag("b", "", name), tag("span", "", summary))


def _select(name: str, labels: Mapping[Any, str], chosen: object, **more: object) -> Html:
    return tag("select", "", markup.options(labels, chosen), name=name, **more)


def _seats(
    order: Order, game: Offer, bots: list[str], usual: str, teams: Sides, say: Speaker
) -> Html:
    counts = {count: str(count) for count in game.item.player_counts}
    takers = {"": say.text("a friend")} | {bot: say.text("bot: {name}", name=bot) for bot in bots}
    own, seats = order.seat, range(order.players if order.players in counts else 0)
    partners = [seat for team in teams if own in team for seat in team if seat != own]
    friend = min(partners, default=int(not own))
    names = {seat: say.seat(seat) for seat in seats}
    given = dict(enumerate(order.seats))
    clocks = {0: say.text("no limit")} | {s: say.text("{n:second|seconds}", n=s) for s in _CLOCKS}
    you = tag("input", name="name", value=order.name, required=True, autocomplete="nickname")
    return tag(
        "div",
        "fields",
        field(say.text("Your name"), you),
        field(say.text("Your seat"), _select("seat", names, own, data_redraws=True))
        if order.record
        else field(
            say.text("Number of players"),
            _select("players", counts, order.players, data_redraws=True),
        ),
        [
            field(
                names[seat] + f" ({say.text('your partner')})" * (seat in partners),
                _select("seats", takers, given.get(seat, "" if seat == friend else usual)),
            )
            for seat in seats
            if seat != own
        ],
        field(say.text("Time for a move"), _select("clock", clocks, order.clock)),
    )


def _saved_game(match: Match | None, say: Speaker) -> Html:
    upload = tag("input", type="file", accept=".json", name="record", data_redraws=True)
    about = say.text("Everyone is told that the deal was chosen.")
    fields = [field(say.text("Its record"), upload, about)]
    if match:
        moves = tag("input", type="number", name="moves", min=0, value=match.move_count)
        fields.append(field(say.text("Moves to keep"), moves, say.text("0 is the deal.")))
    title = tag("summary", "", say.text("Start from a saved game"))
    return tag("details", "", title, tag("div", "fields", fields), id="saved")


def _details(game: Game, order: Order, language: str, say: Speaker) -> Iterator[Html]:
    own = speaker_for(description_of(game).stack, language)
    options, settings = (
        game.describe(own.language)["options"],
        description_of(game).stack.settings(),
    )
    kept = {name: given for name, given in order.options.items() if name in options}
    order = attrs.evolve(order, options=kept)
    fields = [
        field(
            each["label"] + f" ({name.partition('.')[0]})" * ("." in name),
            _upload(name)
            if settings[name]._from_file
            else _control(name, each, kept.get(name), own),
            each["doc"].replace("`", ""),
        )
        for name, each in options.items()
    ]
    if fields:
        yield tag(
            "details",
            "",
            tag("summary", "", say.text("Options")),
            tag("div", "fields", fields),
            id="options",
        )
    yield tag("div", "", _uploads(order, options, own), id="lobby-files", role="status")
    try:
        game = order.chosen_game()
    except TabletopError:
        return  # the fault is told when the table is opened
    rules = tag("div", "prose", rules_html(game, own.language))
    yield tag("details", "", tag("summary", "", say.text("Rules")), rules, id="lobby-rules")


def _uploads(order: Order, options: Mapping[str, Any], say: Speaker) -> Iterator[Html]:
    """What was read from each file, and its warnings or its fault."""
    for name, given in order.options.items():
        if isinstance(given, str):
            continue
        try:
            _, summary, warnings = attrs.evolve(order, options={name: given}).readings[name]
        except TabletopError as error:
            yield tag("p", "problem", str(error))
            continue
        if summary:
            yield tag("p", "", tag("b", "", options[name]["label"], ": "), say.say(summary))
        for each in warnings:
            yield tag("p", "problem warning", say.text("Warning: {warning}", warning=each))


def _upload(name: str) -> Html:
    return tag(
        "input", type="file", accept=".csv,.tsv,.json,.txt", data_option=name, data_redraws=True
    )


def _control(
    name: str, option: Mapping[str, Any], typed: str | bytes | None, say: Speaker
) -> Content:
    def text_of(value: object) -> str:
        return value if isinstance(value, str) else "" if value is None else json.dumps(value)

    kind, marks = option["type"], {"data_option": name, "data_redraws": True}
    usual = text_of(option["default"])
    typed = typed if isinstance(typed, str) else usual
    if kind == "boolean":
        labels = {"true": say.text("yes"), "false": say.text("no")}
    else:
        labels = {text_of(each): say.say(each) for each in option["choices"] or ()}
    if labels:
        return _select("", labels, typed, data_usual=usual, **marks)
    if kind in ("integer", "number"):
        (low, high), step = bounds(option), 1 if kind == "integer" else "any"
        return tag(
            "input",
            type="number",
            value=typed,
            min=low,
            max=high,
            step=step,
            data_usual=usual,
            **marks,
        )
    if len(usual) < 40:
        return tag("input", value=typed, data_usual=usual, **marks)
    return _upload(name)
