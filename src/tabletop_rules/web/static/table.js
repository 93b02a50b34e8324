// One table: its connection, and its screens, each shown for long enough to follow.
import { fit, follow } from "./motion.js";
import { Picking } from "./picking.js";

const MOVE_MS = 700, TURNING_OVER_MS = 1700, RETRY_MS = 1000;
const SILENCE_MS = 12000;  // the server sends something every five seconds
const SUMMARY_MS = 15000, TIMED_SUMMARY_MS = 4000;
const RECENT_LINES = 4, LOG_LINES = 500, LONGEST_QUEUE = 8;
const CLICKABLE = "#board :is(button:enabled, [tabindex]), #controls :is(button:enabled, input)";

export function showTable({ part, complain, words, language }, address) {
  // A private link to a seat begins with the invitation.
  const [invitation] = address.split(".");
  let link = address === invitation ? null : address;
  const picking = new Picking(part("play"), part("confirm"), words, play);
  const seat = `seat ${invitation}`, away = `away ${invitation}`;
  let socket, timer, silence, position, playedAt, deadline, queue = [];
  let isBusy = false, hasEnded = false, isFresh = false, usesKeys = false;
  let wasRefused = false, doubtsSeat = false, lostSeat = false;

  function connect() {
    if (socket) socket.onclose = socket.onmessage = null;
    socket?.close();
    socket = new WebSocket(new URL("table", location.href.replace(/^http/, "ws")));
    const token = (!doubtsSeat && sessionStorage[seat]) || invitation;
    wasRefused = false;
    socket.onopen = () => {
      isFresh = true;
      // Someone who knows that a bot has their seat must ask for it back.
      const back = sessionStorage[away] !== "true";
      socket.send(JSON.stringify({ token, language, back, text: part("as-text").open }));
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
    next();  // whoever has moved has seen enough of the last move
  }

  function receive({ screens, refusal, code, final, token, record, kept, link: made }) {
    offerRecord(kept);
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
        timer = undefined;
        part("log").replaceChildren();
        part("table").hidden = isFresh = false;
      }
      queue.push(...screens.map((screen) => ({ ...screen, received: performance.now() })));
      if (!timer || queue.length > LONGEST_QUEUE) next();
    } else if (code === "unknown-token" && sessionStorage[seat] && !doubtsSeat) {
      doubtsSeat = true;
      connect();
    } else if (refusal) {
      hasEnded = final;
      if (code === "unknown-token" || code === "rules-hung") part("table").hidden = true;
      complain(refusal);
    } else if (token) {
      sit(token);
    } else if (made) {
      part("handover").querySelector("input").value = new URL(`#${made}`, location.href);
      part("copy").textContent = words.copy;
      part("handover").showModal();
    } else if (record) {
      save(record);
    }
  }

  function save(record) {
    const href = URL.createObjectURL(new Blob([record], { type: "application/json" }));
    const download = `${part("title").textContent.replaceAll(" ", "")}.json`;
    Object.assign(document.createElement("a"), { href, download }).click();
  }

  // A table that no longer opens still has its last finished game.
  function offerRecord(kept) {
    if (!kept) return part("kept").replaceChildren();
    const button = part("kept").firstChild ?? part("kept").appendChild(document.createElement("button"));
    Object.assign(button, { textContent: kept.label, onclick: () => save(kept.record) });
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

  function next() {
    clearTimeout(timer);
    timer = undefined;
    part("summary").close();
    while (queue.length && !timer) {
      const screen = queue.shift();
      show(screen);
      if (queue.length > LONGEST_QUEUE) continue;
      if (screen.summary) {
        part("summary").innerHTML = screen.summary;
        part("summary").showModal();
        timer = setTimeout(next, deadline ? TIMED_SUMMARY_MS : SUMMARY_MS);
      } else if (screen.log) {
        timer = setTimeout(next, part("board").querySelector(".was") ? TURNING_OVER_MS : MOVE_MS);
      }
    }
  }

  function show(screen) {
    const { parts, log, moves = [], confirms, seconds, problem, awaited } = screen;
    const focused = document.activeElement, typed = part("board").querySelector("[name=name]")?.value;
    const showChanges = follow(part("board"));
    for (const [id, html] of Object.entries(parts)) part(id).innerHTML = html;
    part("table").classList.toggle("started", "moves" in screen);
    if ("notices" in parts) part("board").style.zoom = "";  // it may have room again
    picking.offer(moves, confirms, screen.position);
    fit(part("board"), part("bar"));
    if (parts.board) showChanges();
    position = screen.position;
    if (log) tell(log);
    if ("name" in screen) {
      offerSeat(screen.name);
      sessionStorage[away] = screen.away;
      complain(problem ?? (lostSeat && words.unseated));
      deadline = seconds === null ? null : screen.received + seconds * 1000;
    }
    if (part("link")) part("link").value = new URL(`#${invitation}`, location.href);
    const name = part("board").querySelector("[name=name]");
    if (name) name.value = typed ?? localStorage.name ?? "";
    part("bar").classList.toggle("awaited", Boolean(awaited));
    document.title = `${awaited ? "▶ " : ""}${part("title").textContent}`;
    const hasLostFocus = !focused.isConnected || focused === document.body;
    if (hasLostFocus && (usesKeys || name)) refocus(focused, name);
  }

  function refocus({ dataset }, name) {
    // Never on "Play again", which a key that was meant for the last move would press.
    const all = [...document.querySelectorAll(CLICKABLE)].filter((each) => !each.dataset.do);
    const isSame = (each) => ["pick", "move", "spot"].some((key) => dataset[key] && each.dataset[key] === dataset[key]);
    const own = part("board").querySelector(".mine button:enabled");
    (name ?? all.find(isSame) ?? own ?? all[0])?.focus({ preventScroll: true });
  }

  function tell(html) {
    const log = part("log"), had = log.children.length;
    log.insertAdjacentHTML("beforeend", html);
    const recent = [...log.children].map((line, at) => [line, at >= had])
      .filter(([line]) => !line.matches(".heavy"))
      .slice(-RECENT_LINES);
    part("recent").replaceChildren(...recent.map(([line, isNew]) =>
      Object.assign(line.cloneNode(true), { className: isNew ? "new" : "" })));
    while (log.children.length > LOG_LINES) log.firstChild.remove();
  }

  const commands = {
    rules: () => {
      part("rules").showModal();
      part("rules").scrollTop = 0;
    },
    menu: () => part("menu").showModal(),
    close: (button) => button.closest("dialog").close(),
    "go-on": next,
    copy: (button) => {
      button.previousElementSibling.select();
      // The clipboard's newer interface is only for pages with TLS.
      if (document.execCommand("copy")) button.textContent = words.copied;
    },
  };
  document.onclick = ({ target, detail: clicks }) => {
    const button = target.closest("button");
    const { move, do: command, number, asks } = button?.dataset ?? {};
    if (move) play(move);
    else if (command in commands) commands[command](button);
    else if (command && clicks < 2 && (!asks || confirm(asks))) {
      part("menu").close();
      send({ do: command, at: queue.at(-1)?.position ?? position, number: number && Number(number) });
    }
  };
  document.onsubmit = (event) => {
    event.preventDefault();
    send({ do: "join", name: (localStorage.name = event.target.querySelector("input").value) });
  };
  document.addEventListener("pointerdown", () => (usesKeys = false));
  document.onkeydown = (event) => {
    usesKeys = true;
    if (event.key === "Escape" && !event.target.closest("dialog")) picking.back();
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.target.matches("input, select, pre, dialog *")) return;
    const all = [...document.querySelectorAll(CLICKABLE)];
    all.at((all.indexOf(document.activeElement) + step) % all.length)?.focus();
  };
  onresize = () => {
    part("board").style.zoom = "";
    fit(part("board"), part("bar"));
  };
  part("summary").oncancel = next;
  part("as-text").ontoggle = connect;
  for (const each of document.querySelectorAll("[data-word]")) each.textContent = words[each.dataset.word];
  setInterval(() => {
    const left = deadline && Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
    part("clock").textContent = deadline ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : "";
  }, 250);
  connect();
}
