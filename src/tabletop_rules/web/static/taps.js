// One tap does one thing. What has just appeared takes no input, nor does anything just after a move.
const FRESH_MS = 450;
const timers = new WeakMap();
let early = [];  // all that has been fresh at some time during this press

const fresh = () => [...document.querySelectorAll("[data-fresh]")];

export function hold(element, ms = FRESH_MS) {
  clearTimeout(timers.get(element));
  timers.set(element, setTimeout(() => delete element.dataset.fresh, ms));
  element.dataset.fresh = "";
  early.push(element);
}

export function guardTaps() {
  const onCapture = (type, listener) => addEventListener(type, listener, true);
  const refuse = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  onCapture("pointerdown", () => (early = fresh()));
  onCapture("keydown", (event) => {
    if (!event.repeat) early = fresh();
    else if (event.key === "Enter") refuse(event);
  });
  onCapture("click", (event) => {
    // A click that a screen reader makes has no press.
    const held = [...fresh(), ...(event.detail || document.activeElement === event.target ? early : [])];
    early = [];
    if (!event.target.closest("input, label") && held.some((each) => each.contains(event.target))) refuse(event);
  });
}
