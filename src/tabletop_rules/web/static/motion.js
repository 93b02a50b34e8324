// Shows what a new picture has changed: cards fly from where they lay, and zones are marked.
const SMALLEST = 0.78;
const still = matchMedia("(prefers-reduced-motion: reduce)");
const cardsIn = (zone) => [...zone.querySelectorAll(".card:not(.empty, .was *)")];
const sizeOf = (zone) => Number(zone.dataset.count ?? cardsIn(zone).length);

// Call it before the picture is replaced, and what it returns afterwards.
export function follow(board) {
  const before = new Map([...board.querySelectorAll("[data-zone]")].map((zone) => [
    zone.dataset.zone,
    {
      text: zone.textContent,
      size: sizeOf(zone),
      labels: cardsIn(zone).map((card) => card.ariaLabel),
      box: zone.getBoundingClientRect(),
    },
  ]));
  return () => {
    const zones = new Map([...board.querySelectorAll("[data-zone]")].map((z) => [z.dataset.zone, z]));
    const emptier = [...before].filter(([key, old]) => (zones.has(key) ? sizeOf(zones.get(key)) : 0) < old.size);
    for (const [key, zone] of before.size ? zones : []) {
      const old = before.get(key) ?? { size: 0, labels: [] };
      if (old.text === zone.textContent) continue;
      zone.classList.add("changed");
      if (still.matches) continue;
      for (const die of zone.querySelectorAll(".die")) die.animate({ rotate: ["-300deg", "0deg"] }, 400);
      const fresh = cardsIn(zone).filter((card) => {
        const at = old.labels.indexOf(card.ariaLabel);
        return at < 0 || !old.labels.splice(at, 1);
      });
      if (sizeOf(zone) <= old.size) continue;
      const isStack = zone.querySelector(".stack");
      const arrived = isStack ? cardsIn(zone).slice(-1) : fresh;
      if (emptier.length) arrived.forEach((card) => fly(card, emptier[0][1].box));
    }
  };
}

function fly(card, from) {
  const to = card.getBoundingClientRect();
  const x = from.x + from.width / 2 - to.x - to.width / 2, y = from.y + from.height / 2 - to.y - to.height / 2;
  card.animate({ transform: [`translate(${x}px, ${y}px)`, "none"] }, { duration: 380, easing: "ease-out" });
}

// A tall table shrinks to fit the window, within reason. It does not grow back in play, which would
// be restless. It goes step by step, since rows may unwrap on the way.
export function fit(board, bar) {
  const isTall = () => board.getBoundingClientRect().bottom + scrollY + bar.offsetHeight > innerHeight + 2;
  let zoom = Number(board.style.zoom || 1);
  while (bar.offsetHeight && zoom > SMALLEST && isTall()) board.style.zoom = zoom -= 0.03;
}
