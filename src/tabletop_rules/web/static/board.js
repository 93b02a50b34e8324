// The felt. Each of its slots keeps the room of a hidden sample, so nothing moves when one is filled.
import { hold } from "./taps.js";

const LAYOUTS = ["round", "tall", "flat"];
const SMALLEST = 0.45, SMALLEST_FILL = 0.3, TURNING_OVER_MS = 1700;
const still = matchMedia("(prefers-reduced-motion: reduce)");
const cardsIn = (element) => [...element.querySelectorAll(".card:not(.empty, .was *)")];
const sizeOf = (fill) => Number(fill.querySelector("[data-count]")?.dataset.count ?? cardsIn(fill).length);
const isCentral = (key) => key.startsWith(":");

function make(className, html) {
  return Object.assign(document.createElement("div"), { className, innerHTML: html });
}

// Draws an element as large as it can be within a box, and gives that scale.
function scale(element, { clientWidth: width, clientHeight: height }, least, most) {
  const fits = (factor) => {
    Object.assign(element.style, { width: `${width / factor}px`, minHeight: `${height / factor}px`, scale: factor });
    return element.offsetWidth <= width / factor + 1 && element.offsetHeight <= height / factor + 1;
  };
  if (fits(most)) return most;
  while (most - least > 0.015) {
    const middle = (least + most) / 2;
    if (fits(middle)) least = middle;
    else most = middle;
  }
  fits(least);
  return least;
}

function fly(card, from) {
  if (still.matches) return;
  const to = card.getBoundingClientRect(), factor = card.offsetWidth / to.width;
  const x = from.x + from.width / 2 - to.x - to.width / 2, y = from.y + from.height / 2 - to.y - to.height / 2;
  card.animate({ transform: [`translate(${x * factor}px, ${y * factor}px)`, "none"] }, { duration: 380, easing: "ease-out" });
}

export class Board {
  #root;
  #fills = new Map();
  #landings = new Map();  // for a kind of event, the slot in the centre that its card last came to
  #received = new Map();  // for each of the reader's slots, the cards that came since its last move
  #styles = new CSSStyleSheet();
  #undo = [];

  constructor(root) {
    this.#root = root;
    document.adoptedStyleSheets = [this.#styles];
    new ResizeObserver(() => this.#fit()).observe(root, { box: "border-box" });
  }

  addStyles(rules = []) {
    for (const rule of rules) this.#styles.insertRule(rule);
  }

  lay(html) {
    this.#root.replaceChildren(make("tabletop", html));
    this.#fills = new Map([...this.#root.querySelectorAll(".slot")].map((slot) => {
      const sample = slot.firstChild;
      for (const each of sample.querySelectorAll("*")) {
        for (const name of each.getAttributeNames()) if (name !== "class") each.removeAttribute(name);
      }
      Object.assign(sample, { className: "sample", inert: true });
      return [slot.dataset.slot, slot.appendChild(make("fill", ""))];
    }));
    this.#fit();
  }

  #fit() {
    const felt = this.#root.querySelector(".felt"), box = felt?.parentElement;
    if (!box?.clientWidth) return;
    const most = Math.min(Math.max(box.clientWidth / 760, 1.15), 1.6);
    const preferred = box.clientWidth > 1.3 * box.clientHeight ? "round" : "tall";
    const fitted = (layout) => {
      for (const each of LAYOUTS) felt.classList.toggle(each, each === layout);
      return scale(felt, box, SMALLEST, most) * (layout === preferred ? 1.15 : 1);
    };
    const [[best]] = LAYOUTS.map((each) => [each, fitted(each)]).sort((a, b) => b[1] - a[1]);
    fitted(best);
    box.classList.toggle("crowded", felt.getBoundingClientRect().height > box.offsetHeight + 2 || felt.getBoundingClientRect().width > box.offsetWidth + 2);
    for (const fill of this.#fills.values()) this.#squeeze(fill);
  }

  #squeeze(fill) {
    scale(fill, fill.parentElement, SMALLEST_FILL, 1);
  }

  // Puts new content in some slots. Cards fly from where they lay, and those that the reader gets are marked.
  fill(slots, steps = []) {
    this.endStep();
    const changes = Object.entries(slots).map(([key, html]) => {
      const fill = this.#fills.get(key), labels = cardsIn(fill).map((card) => card.ariaLabel);
      const [had, from] = [sizeOf(fill), fill.getBoundingClientRect()];
      const isFirst = !fill.dataset.filled;
      fill.innerHTML = html;
      const arrived = cardsIn(fill).filter((card) => {
        const at = labels.indexOf(card.ariaLabel);
        return at < 0 || !labels.splice(at, 1);
      });
      return { key, fill, from, arrived: isFirst ? [] : arrived, growth: isFirst ? 0 : sizeOf(fill) - had };
    });
    for (const fill of this.#fills.values()) fill.dataset.filled = true;
    const source = changes.find(({ growth }) => growth < 0);
    const landed = changes.filter(({ key, growth }) => growth > 0 && isCentral(key));
    const [kind] = steps.find(Boolean) ?? [];
    if (kind && landed.length === 1 && steps.length === 1) this.#landings.set(kind, landed[0].key);
    for (const { key, fill, arrived, growth } of changes) {
      this.#squeeze(fill);
      if (fill.closest(".mine")) this.#markReceived(key, fill, arrived);
      for (const each of fill.querySelectorAll(".was")) hold(each.parentElement, TURNING_OVER_MS);
      if (steps.length && !still.matches) {
        for (const die of fill.querySelectorAll(".die")) die.animate({ rotate: ["-300deg", "0deg"] }, 400);
      }
      if (!source || growth <= 0) continue;
      for (const card of fill.querySelector(".stack") ? cardsIn(fill).slice(-1) : arrived) fly(card, source.from);
    }
    return changes.some(({ fill }) => fill.querySelector(".held")) ? TURNING_OVER_MS : 0;
  }

  #markReceived(key, fill, arrived) {
    const cards = cardsIn(fill).filter((card) => card.matches(".fan *:not(.back)"));
    const labels = arrived.length < cards.length ? [...this.#received.get(key) ?? [], ...arrived.map((card) => card.ariaLabel)] : [];
    this.#received.set(key, [...labels]);
    for (const card of cards.reverse()) {
      const at = labels.indexOf(card.ariaLabel);
      card.classList.toggle("received", at >= 0 && labels.splice(at, 1).length > 0);
    }
  }

  // The reader has moved, or a round has ended.
  forget() {
    this.#received.clear();
    for (const card of this.#root.querySelectorAll(".received")) card.classList.remove("received");
  }

  // The steps of a move that its last picture would not show, with those of one kind together.
  hiddenSteps({ steps = [], slots = {}, felt, summary }) {
    const coming = make("", Object.entries(slots).filter(([key]) => isCentral(key)).map(([, html]) => html).join(""));
    if (felt || coming.querySelector(".held")) return [];
    const names = (element) => [...element.querySelectorAll("[data-card]")].map((card) => card.dataset.card);
    const isShown = ([, , html]) => !summary && names(make("", html)).every((name) => names(coming).includes(name));
    const groups = [];
    steps.forEach((step, at) => (step && step[0] === steps[at - 1]?.[0] ? groups.at(-1).push(step) : groups.push([step])));
    return groups.slice(0, -1).filter((group) => group[0] && !group.every(isShown));
  }

  // A card lands where the last such card did. Any others are held up at their seat.
  showStep(group) {
    const [[kind, seat, html]] = group, seatOf = (number) => this.#fills.get(String(number)).closest(".seat");
    const zone = this.#fills.get(this.#landings.get(kind)), cards = make("", html).children;
    const place = zone?.querySelector(".empty") ?? (zone && cardsIn(zone).at(-1));
    if (place && group.length === 1 && cards.length === 1) {
      const [card] = cards;
      card.classList.add("step");
      place.replaceWith(card);
      this.#undo.push(() => card.replaceWith(place));
      return fly(card, seatOf(seat).getBoundingClientRect());
    }
    for (const number of new Set(group.map(([, each]) => each))) {
      const steps = group.filter(([, each]) => each === number);
      const bubble = seatOf(number).appendChild(make("bubble step", ""));
      bubble.append(make("fill", steps.map(([, , each]) => each).join("")));
      this.#squeeze(bubble.firstChild);
      this.#undo.push(() => bubble.remove());
    }
  }

  endStep() {
    for (const undo of this.#undo.splice(0)) undo();
  }
}
