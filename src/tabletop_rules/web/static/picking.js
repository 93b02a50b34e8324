// Making a move: each choice narrows the moves that are left. web/offers.py describes them.
// A choice is a card {pick, nth}, a place on the table {spot}, or a button {verb, at, value}.
import { hold } from "./taps.js";

const FEW = 4, MOST_BUTTONS = 12, MOST_LETTERS = 72;
const [NAME, VALUE, LABEL, SPOT] = [0, 1, 2, 3];

const count = (items, item) => items.filter((each) => each === item).length;
const picksOf = (chosen) => chosen.flatMap(({ pick }) => pick ?? []);
const distinct = (items) => [...new Set(items)];

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function fits(move, chosen) {
  const picks = picksOf(chosen);
  return picks.length <= (move.some?.most ?? Infinity) && chosen.every(({ pick, spot, verb, at, value }) => {
    if (pick) return count(move.cards, pick) >= count(picks, pick);
    if (spot) return move.parts.some((part) => part[SPOT] === spot);
    return verb === move.verb && (at === undefined || move.parts[at]?.[VALUE] === value);
  });
}

// Where parts may come in any order, those that are chosen go to where they were asked for.
function arranged(move, chosen) {
  if (!move.anyOrder) return move;
  const parts = [...move.parts];
  let next = 0;
  for (const { spot, at = next, value } of chosen.filter((each) => each.spot || "at" in each)) {
    const from = parts.findIndex((part, n) => n >= at && (spot ? part[SPOT] === spot : part[VALUE] === value));
    if (from >= 0) parts.splice(at, 0, ...parts.splice(from, 1));
    next = at + 1;
  }
  return { ...move, parts };
}

const left = (moves, chosen) => moves.map((move) => arranged(move, chosen)).filter((move) => fits(move, chosen));
const hasCards = (move, chosen) => picksOf(chosen).length >= (move.some?.least ?? move.cards.length);
const isGiven = (part, at, chosen) => chosen.some((each) => each.at === at || each.spot === part[SPOT]);

// The moves that have their cards, by verb, each group with the parts in which its moves differ.
function groups(moves, chosen) {
  const ready = left(moves, chosen).filter((move) => hasCards(move, chosen));
  return distinct(ready.map((move) => move.verb)).map((verb) => {
    const group = ready.filter((move) => move.verb === verb);
    const longest = group.reduce((a, b) => (b.parts.length > a.parts.length ? b : a));
    const differs = (at) => group.some((move) => move.parts[at]?.[VALUE] !== longest.parts[at][VALUE]);
    return { verb, group, open: [...longest.parts.keys()].filter(differs) };
  });
}

// What can be clicked on the table for the next part, with its label.
function spots(moves, chosen) {
  return new Map(groups(moves, chosen).flatMap(({ group, open: [next = Infinity] }) => group.flatMap(({ parts, anyOrder }) => {
    const free = parts.filter((part, at) => (anyOrder || at <= next) && part[SPOT] && !isGiven(part, at, chosen));
    const named = (spot) => [spot, describe(parts.filter((part) => part[SPOT] === spot))];
    return free.slice(0, anyOrder ? Infinity : 1).map((part) => named(part[SPOT]));
  })));
}

const describe = (parts) => parts.map((part) => `${part[NAME]} ${part[LABEL]}`.trim()).join(", ");

export class Picking {
  #area; #controls; #words; #play; #explain; #ask;
  #moves = []; #confirms = false; #position;
  #chosen = [];
  #boxes = new Map();  // by move and argument, so that what is typed outlasts a new screen
  #sentBoxes = new Map();
  #isSent = false;
  #shown;

  constructor(area, controls, words, { play, explain, ask }) {
    [this.#area, this.#controls, this.#words] = [area, controls, words];
    [this.#play, this.#explain, this.#ask] = [play, explain, ask];
    area.addEventListener("click", ({ target }) => this.#click(target));
    area.addEventListener("keydown", (event) => {
      if (!event.target.dataset.spot || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      if (!event.repeat) event.target.click();
    });
    area.addEventListener("pointerover", ({ target }) => {
      const aimed = target.closest("[data-spot]")?.dataset.spot;
      for (const each of this.#all("[data-spot]")) each.classList.toggle("aimed", each.dataset.spot === aimed);
    });
  }

  // After a new screen. One with no position shows a move on the way to the present.
  // It tells whether there are new moves to choose from.
  offer(moves, confirms, position) {
    const hasMoved = this.#isSent && position !== this.#position;
    if (hasMoved) [this.#chosen, this.#boxes, this.#isSent] = [[], new Map(), false];
    this.#position = position;
    if (position === null && !hasMoved && (this.#chosen.length || this.#controls.querySelector("input"))) return false;
    const isNew = moves.length > 0 && (hasMoved || JSON.stringify(moves) !== JSON.stringify(this.#moves));
    [this.#moves, this.#confirms] = [moves, confirms];
    const chosen = this.#chosen.filter((each) => !each.pick || this.#card(each));
    while (chosen.length && !this.#left(chosen).length) chosen.pop();
    if (!moves.length) this.#boxes = new Map();
    this.#show(chosen);
    return isNew;
  }

  sent() {
    [this.#isSent, this.#sentBoxes] = [true, this.#boxes];
  }

  // A refusal may come after the screen of the move that was quicker.
  refused() {
    if (!this.#isSent) for (const [key, box] of this.#boxes) box.value = this.#sentBoxes.get(key)?.value ?? box.value;
    [this.#isSent, this.#sentBoxes] = [false, new Map()];
  }

  back() {
    this.#show(this.#chosen.slice(0, -1));
  }

  #all(selector) {
    return [...this.#area.querySelectorAll(selector)];
  }

  #copies(pick) {
    return this.#all("[data-pick]").filter((card) => card.dataset.pick === pick);
  }

  #card({ pick, nth }) {
    return this.#copies(pick)[nth];
  }

  #left(chosen) {
    return left(this.#moves, chosen);
  }

  // A second click takes a choice back. One that does not go with a single card begins again.
  #click(target) {
    if (this.#position === null || this.#isSent) return;
    const card = target.closest("[data-pick]"), chosen = this.#chosen;
    const seen = target.closest(".card");
    this.#explain(seen?.matches(".noted") ? seen.title : "");
    if (card) {
      hold(card);
      const choice = { pick: card.dataset.pick, nth: this.#copies(card.dataset.pick).indexOf(card) };
      const others = chosen.filter((each) => !each.pick || this.#card(each) !== card);
      if (others.length < chosen.length) this.#show(others.filter((each) => each.pick || each.verb && !("at" in each)));
      else if (!this.#confirms) this.#play(this.#left([choice])[0].text);
      else if (this.#left([...chosen, choice]).length) this.#show([...chosen, choice]);
      else if (picksOf(chosen).length > 1) this.#explain(this.#words.full);
      else this.#show([choice]);
      return;
    }
    for (let kept = chosen.length; kept >= 0; kept--) {
      const before = chosen.slice(0, kept);
      const spot = [...spots(this.#moves, before).keys()].find((each) => target.closest(each));
      if (spot) hold(target.closest(spot));
      if (spot && spot === chosen[kept]?.spot) return this.#show(before);
      if (spot) return this.#choose([...before, { spot }]);
    }
    if (seen?.dataset.card && !target.closest("button, .tile")) this.#askWhy(seen);
  }

  // About a card of the reader's, or one that lies among cards that can be picked.
  #askWhy(card) {
    const pick = card.closest("[data-zone]")?.querySelector("[data-pick]")?.dataset.pick;
    const [move] = pick ? this.#left([{ pick }]) : [];
    if (move || card.closest(".mine .zones > :first-child")) this.#ask({ do: "why", name: card.dataset.card, move: move?.verb });
  }

  // The last part of a move makes it.
  #choose(chosen) {
    const [move, another] = this.#left(chosen).filter((each) => hasCards(each, chosen));
    const last = move.parts.length - 1;
    const isWhole = !another && !move.open && last >= 0 && isGiven(move.parts[last], last, chosen);
    if (isWhole) this.#play(move.text);
    else this.#show(chosen);
  }

  #show(chosen) {
    this.#chosen = chosen;
    const focused = document.activeElement, hadFocus = this.#area.contains(focused);
    this.#markCards(chosen);
    this.#markSpots(chosen);
    // Controls that stay as they are keep the focus, and a phone's keyboard.
    const shown = JSON.stringify([this.#moves, chosen]);
    if (shown !== this.#shown || (!this.#boxes.size && this.#controls.querySelector("input"))) {
      this.#controls.replaceChildren(...this.#buttons(chosen));
      hold(this.#controls);
    }
    this.#shown = shown;
    if (!hadFocus) return;
    if (focused.isConnected && focused.matches(":enabled, [tabindex]")) focused.focus({ preventScroll: true });
    else if (chosen.length) this.#controls.querySelector("input, button:not(.back)")?.focus({ preventScroll: true });
  }

  #markCards(chosen) {
    const picked = chosen.filter((each) => each.pick).map((each) => this.#card(each));
    const most = (move) => move.some?.most ?? move.cards.length;
    const canGrow = picked.length > 0 && this.#left(chosen).some((move) => most(move) > picked.length);
    for (const card of this.#all("[data-pick]")) {
      if (!this.#confirms) {  // one click makes the move, so say which
        if (!card.matches(".noted")) card.title = this.#left([{ pick: card.dataset.pick }])[0]?.label ?? "";
        continue;
      }
      card.ariaPressed = String(picked.includes(card));
      const isLeftOut = !picked.includes(card) && !this.#left([...chosen, { pick: card.dataset.pick }]).length;
      card.classList.toggle("left-out", isLeftOut && (canGrow || picked.length > 1));
    }
  }

  #markSpots(chosen) {
    for (const each of this.#all("[data-spot]")) each.restore();
    const taken = chosen.flatMap(({ spot }, at) => (spot ? [[spot, spots(this.#moves, chosen.slice(0, at)).get(spot)]] : []));
    for (const [spot, label] of new Map([...spots(this.#moves, chosen), ...taken])) {
      this.#all(spot).forEach((each, nth) => {
        const { role, ariaLabel } = each;
        each.restore = () => {
          for (const name of ["data-spot", "tabindex", "aria-pressed"]) each.removeAttribute(name);
          Object.assign(each, { role, ariaLabel });
        };
        each.dataset.spot = spot;
        each.ariaPressed = String(chosen.some((choice) => choice.spot === spot));
        const inside = each.matches("td") ? each.querySelector("[aria-label]")?.ariaLabel ?? "" : "";
        if (!nth) Object.assign(each, { role: "button", tabIndex: 0, ariaLabel: `${label} ${inside}`.trim() });
      });
    }
  }

  #buttons(chosen) {
    const hasBegun = chosen.some((each) => !each.pick), all = groups(this.#moves, chosen);
    const isStepwise = ({ group, open }) => open.length > 0 && (hasBegun || group.some((move) => move.open)
      || group.length > FEW && (open.length > 1 || group.map((move) => move.label).join(" ").length > MOST_LETTERS));
    const buttons = all.flatMap((each) => {
      const { verb, group, open: [at] } = each;
      if (!isStepwise(each)) return group.map((move) => this.#whole(move, chosen));
      if (all.filter(isStepwise).length > 1) return this.#button(`${group[0].title} …`, [...chosen, { verb }]);
      const shorter = group.filter((move) => !move.parts[at]);
      return [...shorter.map((move) => this.#whole(move, chosen)), this.#options(group, at, chosen)];
    });
    if (!chosen.length) return buttons;
    const [move] = this.#left(chosen), given = move.parts.filter((part, at) => isGiven(part, at, chosen));
    const back = make("button", { className: "back", onclick: () => this.back() }, this.#words.back);
    const trail = given.length && all.some(isStepwise) ? [make("span", { className: "chosen" }, describe(given))] : [];
    return [back, ...trail, ...buttons];
  }

  #button(label, chosen) {
    return make("button", { onclick: () => this.#choose(chosen) }, label);
  }

  #options(group, at, chosen) {
    const [{ verb, title }] = group;
    const next = group.flatMap((move) => move.parts.slice(at, move.anyOrder ? Infinity : at + 1));
    const parts = [...new Map(next.map((part) => [part[VALUE], part])).values()];
    const name = chosen.some((each) => "at" in each || each.spot) ? parts[0][NAME] : [title, parts[0][NAME]].filter(Boolean).join(" · ");
    const isOnTable = parts.length > MOST_BUTTONS && parts.every((part) => part[SPOT]);
    const options = isOnTable ? [this.#words.point]
      : parts.map((part) => this.#button(part[LABEL], [...chosen, { verb, at, value: part[VALUE] }]));
    return make("span", { className: "parts", role: "group", ariaLabel: name }, name && `${name}: `, ...options);
  }

  // The button that makes a move, after a box for each argument that is typed.
  #whole(move, chosen) {
    const button = make("button", { className: chosen.length ? "primary" : "" }, move.label);
    if (!move.open) {
      button.dataset.move = move.text;
      return button;
    }
    const cards = move.some ? picksOf(chosen).map((pick) => move.some.cards[move.cards.indexOf(pick)]) : [];
    const said = cards.map(([, label]) => label).join(" ") || this.#words.none;
    if (move.some) button.textContent = move.label.replace("⋯", () => said);
    const args = move.open.map((arg, at) => (arg.type ? this.#box(`${move.verb} ${at} ${arg.type}`, move, arg) : arg));
    const labels = args.filter((arg) => arg.type).map((box) =>
      make("label", {}, box.type === "number" ? `${box.title} ${box.min}–${box.max}` : box.title, box));
    const onsubmit = (event) => {
      event.preventDefault();
      event.stopPropagation();
      const typed = (box) => (Number.isSafeInteger(box.valueAsNumber) ? box.valueAsNumber : box.value);
      const words = args.map((arg) => (arg.type ? typed(arg) : arg));
      this.#play([move.verb, ...words, ...cards.map(([name]) => name)].join(" ").trim());
    };
    return make("form", { onsubmit }, ...labels, button);
  }

  #box(argument, move, { name, ...limits }) {
    const rivals = this.#moves.filter(({ verb, text, parts }) => verb === move.verb && `${parts}` === `${move.parts}` && text < move.text);
    const key = `${argument} ${rivals.length}`;
    if (!this.#boxes.has(key)) {
      this.#boxes.set(key, make("input", { required: true, autocomplete: "off", value: limits.min ?? "" }));
    }
    return Object.assign(this.#boxes.get(key), limits, { title: name });
  }
}
