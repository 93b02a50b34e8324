// Making a move by picking its cards. A move is [notation, label, the data-pick of each card].
export class Picking {
  #board; #confirm; #play;
  #moves = [];
  #confirms = false;
  #picked = [];

  constructor(board, confirm, play) {
    this.#board = board;
    this.#confirm = confirm;
    this.#play = play;
  }

  // After a new screen. While others answer the same question, the cards stay picked.
  offer(moves, confirms, isSameQuestion) {
    const kept = isSameQuestion ? this.#picked.map((card) => card.dataset.pick) : [];
    this.#moves = moves;
    this.#confirms = confirms;
    this.#picked = [];
    for (const pick of kept) {
      const card = this.#cards().find((c) => c.dataset.pick === pick && !this.#picked.includes(c));
      if (card) this.#picked.push(card);
    }
    this.#show();
  }

  toggle(card) {
    if (!this.#confirms) {
      this.#play(this.#movesWith([card])[0][0]);
      return;
    }
    const others = this.#picked.filter((each) => each !== card);
    if (others.length < this.#picked.length) this.#picked = others;
    else this.#picked = this.#movesWith([...others, card]).length ? [...others, card] : [card];
    this.#show();
  }

  clear() {
    this.#picked = [];
    this.#show();
  }

  #cards() {
    return [...this.#board.querySelectorAll("[data-pick]")];
  }

  #movesWith(cards) {
    const wanted = cards.map((card) => card.dataset.pick);
    const count = (picks, pick) => picks.filter((each) => each === pick).length;
    return this.#moves.filter(([, , picks]) => wanted.every((p) => count(picks, p) >= count(wanted, p)));
  }

  #show() {
    const picked = this.#picked;
    const fitting = picked.length ? this.#movesWith(picked) : [];
    const isWhole = ([, , picks]) => picks.length === picked.length;
    const canGrow = !fitting.every(isWhole);
    for (const card of this.#confirms ? this.#cards() : []) {
      card.ariaPressed = String(picked.includes(card));
      card.disabled = canGrow && !picked.includes(card) && !this.#movesWith([...picked, card]).length;
    }
    this.#confirm.replaceChildren(...fitting.filter(isWhole).map(([move, label]) => {
      const button = Object.assign(document.createElement("button"), { className: "primary" });
      button.textContent = label;
      button.dataset.move = move;
      return button;
    }));
  }
}
