// One table: its connection, and its screens, each shown for long enough to follow.
import { Board } from "./board.js";
import { Picking } from "./picking.js";
import { guardTaps, hold } from "./taps.js";

const MOVE_MS = 700, STEP_MS = 1100, TIMED_SUMMARY_MS = 4000, RETRY_MS = 1000;
const SILENCE_MS = 12000;  // the server sends something every five seconds
const HURRY = 3;  // how much faster moves are shown while the reader's clock runs
const RECENT_MOVES = 4, LONGEST_QUEUE = 8, SMALLEST_TEXT = 11;
const CLICKABLE = "#board :is(button:enabled, [tabindex]), #controls :is(button:enabled, input)";

export function showTable({ part, complain, words, language }, address) {
  // A private link to a seat begins with the invitation.
  const [invitation] = address.split(".");
  let link = address === invitation ? null : address;
  const board = new Board(part("board"));
  const picking = new Picking(part("play"), part("confirm"), words, { play, explain, ask: send });
  const seat = `seat ${invitation}`, away = `away ${invitation}`;
  let socket, timer, silence, position, playedAt, deadline, showing, kept, status = "", queue = [];
  let isBusy = false, hasEnded = false, isFresh = false, usesKeys = false, isHurried = false;
  let wasRefused = false, doubtsSeat = false, lostSeat = false;

  function connect(remove = false) {
    if (socket) socket.onclose = socket.onmessage = null;
    socket?.close();
    socket = new WebSocket(new URL("table", location.href.replace(/^http/, "ws")));
    const token = (!doubtsSeat && sessionStorage[seat]) || invitation;
    wasRefused = false;
    socket.onopen = () => {
      isFresh = true;
      // Someone who knows that a bot has their seat must ask for it back.
      const back = sessionStorage[away] !== "true";
      socket.send(JSON.stringify({ token, language, back, text: part("as-text").open, remove }));
    };
    socket.onmessage = ({ data }) => {
      listen();
      if (data !== "{}") receive(JSON.parse(data));
    };
    listen();
    socket.onclose = () => {
      clearTimeout(silence);
      if (hasEnded) return;
      if (!wasRefused) complain(words.offline);
      doubtsSeat = false;
      setTimeout(connect, wasRefused ? 5 * RETRY_MS : RETRY_MS);
    };
  }

  // A connection can drop with no event at all.
  function listen() {
    clearTimeout(silence);
    silence = setTimeout(() => {
      complain(words.offline);
      connect();
    }, SILENCE_MS);
  }

  function send(request) {
    if (socket.readyState !== WebSocket.OPEN || isBusy) return;
    isBusy = true;
    socket.send(JSON.stringify(request));
  }

  function play(move) {
    if (playedAt === position || position === null || socket.readyState !== WebSocket.OPEN) return;
    socket.send(JSON.stringify({ do: "play", move, at: position }));
    playedAt = position;
    picking.sent();
    board.forget();
    hold(document.body);
    part("play").classList.add("sent");
    next();  // whoever has moved has seen enough of the last move
  }

  function receive({ screens, refusal, code, final, token, record, reason, kept: offered, link: made }) {
    // A table that no longer opens still has its last finished game, and can be removed.
    if (offered?.buttons !== kept?.buttons) part("kept").innerHTML = offered?.buttons ?? "";
    kept = offered;
    part("play").classList.remove("sent");
    if (!screens || isFresh) isBusy = false;
    if (refusal || isFresh) playedAt = undefined;
    if (refusal) picking.refused();
    wasRefused = Boolean(refusal);
    if (screens) {
      if (doubtsSeat) {  // the table is there and the seat is not, so it has been given up
        for (const [key, , token] of keptSeats()) if (token === sessionStorage[seat]) delete localStorage[key];
        delete sessionStorage[seat];
        doubtsSeat = false;
        lostSeat = true;
      }
      if (isFresh) {  // the server tells the whole story again
        queue = [];
        clearTimeout(timer);
        timer = showing = undefined;
        part("summary").close();
        part("log").replaceChildren();
        part("recent").replaceChildren();
        part("table").hidden = isFresh = false;
      }
      queue.push(...screens);
      const { seconds, awaited } = screens.at(-1), wasHurried = isHurried;
      deadline = seconds === null ? null : performance.now() + seconds * 1000;
      isHurried = Boolean(deadline && awaited);
      showClock();
      if (!showing || queue.length > LONGEST_QUEUE) next();
      else if (isHurried && !wasHurried && !timer) timer = setTimeout(next, TIMED_SUMMARY_MS);
    } else if (code === "unknown-token" && sessionStorage[seat] && !doubtsSeat) {
      doubtsSeat = true;
      connect();
    } else if (code?.includes("name") && part("name-problem")) {
      part("name-problem").textContent = refusal[0].toUpperCase() + refusal.slice(1);
      part("board").oninput = () => part("name-problem")?.replaceChildren();
    } else if (refusal) {
      hasEnded = final;
      if (code === "unknown-token" || kept) part("table").hidden = true;
      complain(refusal);
    } else if (reason) {
      explain(reason[0].toUpperCase() + reason.slice(1));
    } else if (token) {
      sit(token);
    } else if (made) {
      part("handover").querySelector("input").value = new URL(`#${made}`, location.href);
      part("copy").textContent = words.copy;
      open(part("handover"));
    } else if (record) {
      save(record);
    }
  }

  function save(record) {
    const href = URL.createObjectURL(new Blob([record], { type: "application/json" }));
    const download = `${part("title").textContent.replaceAll(" ", "")}.json`;
    Object.assign(document.createElement("a"), { href, download }).click();
  }

  // A seat belongs to a tab, so that one browser can play several. Another tab can ask for it.
  function sit(token) {
    sessionStorage[seat] = token;
    lostSeat = link = null;
    part("resume").replaceChildren();
    history.replaceState(null, "", `#${invitation}`);
    connect();
  }

  function keptSeats() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(seat)).sort();
    return keys.map((key) => [key, ...JSON.parse(localStorage[key])]);
  }

  function offerSeat(name) {
    const button = (textContent, onclick) => Object.assign(document.createElement("button"), { textContent, onclick });
    if (name) {
      for (const [key, owner] of keptSeats()) if (owner === name) delete localStorage[key];
      localStorage[`${seat} ${name}`] = JSON.stringify([name, sessionStorage[seat]]);
    }
    const kept = name ? [] : keptSeats().map(([, owner, token]) => button(`${words.resume} ${owner}`, () => sit(token)));
    const claim = link ? [button(words.claim, () => send({ do: "claim", link }))] : [];
    claim[0]?.classList.add("primary");
    part("resume").replaceChildren(...claim, ...kept);
  }

  // Goes on to the next pause. A reader who has fallen far behind gets none.
  function next() {
    clearTimeout(timer);
    timer = undefined;
    while (showing || queue.length) {
      showing ??= perform(queue.shift());
      const { done, value: ms } = showing.next();
      if (done) showing = undefined;
      else if (queue.length > LONGEST_QUEUE) continue;
      else if (ms !== Infinity) return void (timer = setTimeout(next, isHurried ? ms / HURRY : ms));
      else return void (timer = isHurried ? setTimeout(next, TIMED_SUMMARY_MS) : undefined);
    }
  }

  // One screen. It yields the length of each pause.
  function* perform(screen) {
    const { log, said, summary, ending } = screen, steps = board.hiddenSteps(screen);
    board.addStyles(screen.styles);
    status = screen.parts.status ?? status;
    if (screen.felt) part("summary").close();
    if (log) tell(log, said);
    if (steps.length || summary) {
      position = null;
      picking.offer([], false, null);
      part("bar").classList.remove("awaited");
      part("status").replaceChildren();
    }
    for (const step of steps) {
      board.showStep(step);
      yield STEP_MS;
    }
    if (summary) {
      announce(summary);
      yield Infinity;
      part("summary").close();
      hold(document.body);
    }
    const linger = show(screen);
    if (summary) board.forget();
    if (log) yield Math.max(MOVE_MS, linger);
    if (ending) announce(ending, "ending");
  }

  // Over the felt alone, so that the clock stays in sight.
  function announce(html, className = "") {
    Object.assign(part("summary"), { innerHTML: html, className }).show();
    part("summary").querySelector("button").focus({ preventScroll: true });
    hold(part("summary"));
  }

  function open(dialog) {
    dialog.showModal();
    dialog.scrollTop = 0;
    hold(document.body);
  }

  function show(screen) {
    const { parts, slots = {}, moves = [], confirms, problem, awaited } = screen;
    const focused = document.activeElement, typed = part("board").querySelector("[name=name]")?.value;
    for (const [id, html] of Object.entries(parts)) part(id).innerHTML = html;
    for (const id of ["board", "notices", "buttons", "menu"]) if (id in parts && parts[id]) hold(part(id));
    if (!part("status").firstChild) part("status").innerHTML = status;
    document.body.classList.toggle("playing", "moves" in screen);
    if (screen.felt) board.lay(screen.felt);
    const linger = board.fill(slots, screen.steps);
    if (picking.offer(moves, confirms, screen.position)) for (const id of ["board", "controls"]) hold(part(id));
    position = screen.position;
    if ("name" in screen) {
      offerSeat(screen.name);
      sessionStorage[away] = screen.away;
      complain(problem ?? (lostSeat && words.unseated));
    }
    if (part("link")) part("link").value = new URL(`#${invitation}`, location.href);
    const name = part("board").querySelector("[name=name]");
    if (name && "board" in parts) name.value = typed ?? localStorage.name ?? "";
    part("bar").classList.toggle("awaited", Boolean(awaited));
    document.title = `${awaited ? "▶ " : ""}${part("title").textContent}`;
    const hasLostFocus = !focused.isConnected || focused === document.body || focused.closest("dialog:not([open])");
    if (hasLostFocus && (usesKeys || name)) refocus(focused, name);
    return linger;
  }

  function refocus({ dataset }, name) {
    // Never on "Play again", which a key that was meant for the last move would press.
    const all = [...document.querySelectorAll(CLICKABLE)].filter((each) => !each.dataset.do);
    const isSame = (each) => ["pick", "move", "spot"].some((key) => dataset[key] && each.dataset[key] === dataset[key]);
    const own = part("board").querySelector(".mine button:enabled");
    (name ?? all.find(isSame) ?? own ?? all[0])?.focus({ preventScroll: true });
  }

  // The log gets all the lines. The strip gets the last move's, and keeps earlier moves while they fit.
  function tell(html, said) {
    part("log").insertAdjacentHTML("beforeend", html);
    const move = document.createElement("p"), lines = said ? [...part("log").children].slice(-said) : [];
    // How a round or the game ended has a panel of its own.
    const since = lines.slice(lines.findLastIndex((line) => line.matches(".heavy")) + 1);
    if (since.length < lines.length) part("recent").replaceChildren();
    move.innerHTML = since.map((line) => line.innerHTML).join(" ");
    part("recent").append(move);
    explain("");
  }

  function fitRecent() {
    const strip = part("recent"), overflows = () => strip.scrollHeight > strip.clientHeight + 1;
    while (strip.children.length > RECENT_MOVES) strip.firstChild.remove();
    strip.style.fontSize = "";
    for (const move of strip.children) move.hidden = false;
    for (const move of [...strip.children].slice(0, -1)) move.hidden = overflows();
    for (let size = 14; size >= SMALLEST_TEXT && overflows(); size--) strip.style.fontSize = `${size}px`;
  }

  // A word to this reader alone, in place of the strip.
  function explain(text) {
    part("reason").textContent = text;
    fitRecent();
  }

  function showClock() {
    const left = deadline && Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
    part("clock").textContent = deadline ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : "";
  }

  function goOn() {
    if (part("summary").className) part("summary").close();
    else next();
  }

  const commands = {
    rules: () => open(part("rules")),
    menu: () => open(part("menu")),
    close: (button) => button.closest("dialog").close(),
    "go-on": goOn,
    copy: (button) => {
      button.previousElementSibling.select();
      // The clipboard's newer interface is only for pages with TLS.
      if (document.execCommand("copy")) button.textContent = words.copied;
    },
  };
  document.onclick = ({ target }) => {
    const button = target.closest("button");
    const { move, do: command, number, asks } = button?.dataset ?? {};
    if (move) play(move);
    if (!command || (asks && !confirm(asks))) return;
    hold(document.body);
    if (command in commands) return commands[command](button);
    part("menu").close();
    if (kept && command === "record") return save(kept.record);
    if (kept) return connect(true);
    send({ do: command, at: queue.at(-1)?.position ?? position, number: number && Number(number) });
  };
  document.onsubmit = (event) => {
    event.preventDefault();
    send({ do: "join", name: (localStorage.name = event.target.querySelector("input").value) });
  };
  document.addEventListener("pointerdown", () => (usesKeys = false));
  document.onkeydown = (event) => {
    usesKeys = true;
    if (event.key === "Escape" && !document.querySelector(":modal")) part("summary").open ? goOn() : picking.back();
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.target.matches("input, select, pre, dialog *")) return;
    const all = [...document.querySelectorAll(CLICKABLE)];
    all.at((all.indexOf(document.activeElement) + step) % all.length)?.focus();
  };
  part("as-text").ontoggle = () => connect();
  for (const each of document.querySelectorAll("[data-word]")) each.textContent = words[each.dataset.word];
  new ResizeObserver(fitRecent).observe(part("recent"));
  setInterval(showClock, 250);
  guardTaps();
  connect();
}
