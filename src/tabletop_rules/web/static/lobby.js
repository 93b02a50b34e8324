// The games, and the form that makes a table. The server's answers only fill a form's slots.
import { hold } from "./taps.js";

const DOUBLE_TAP_MS = 400, TYPING_MS = 250, PRESS_MS = 1500;

export async function showLobby({ part, post, complain }) {
  const lobby = part("lobby");
  const tokens = keptTokens();
  const { html, first, refusal } = await post("lobby", { tokens });
  if (refusal) return complain(refusal);
  lobby.innerHTML = html;

  let game, form, checking, timer, pressed, lastTap = {};
  let typed;  // the fields that the reader has touched, and the files, which outlast a reload
  let usual;  // the server's values for the others
  let wasSent;  // until then, a field that is still empty is no fault
  const all = (selector) => [...form.querySelectorAll(selector)];
  const kept = (name) => JSON.parse(sessionStorage[`form ${name}`] ?? "null");

  function show(name) {
    const template = [...lobby.querySelectorAll("template")].find((each) => each.dataset.game === name);
    const left = game;
    checking?.abort();
    clearTimeout(timer);
    part("shelf").hidden = Boolean(template);
    part("form").replaceChildren(template?.content.cloneNode(true) ?? "");
    [game, form, typed, usual, wasSent] = [name, lobby.querySelector("form"), kept(name) ?? {}, {}, false];
    hold(lobby);
    if (!form) return [...part("shelf").querySelectorAll("button")].find((each) => each.dataset.game === (left ?? null))?.focus();
    scrollTo(0, 0);
    form.querySelector("h1").focus({ preventScroll: true });
    for (const each of all("details")) each.open = Boolean(typed.open);
    fill();
    check();
  }

  function fill() {
    for (const control of all("[name]:not([type=file])")) {
      const { name, type } = control;
      const value = name === "name" ? localStorage.name : typed[name] ?? usual[name];
      if (value === undefined) continue;
      if (type === "radio") control.checked ||= control.value === value;
      else if (type === "checkbox") control.checked = value === "true";
      else if (control.value !== value) control.value = value;
      if (name in usual) control.placeholder = usual[name];
    }
    const { players, seat, variants } = choices();
    for (const row of all("[data-seat]")) row.hidden = Number(row.dataset.seat) === seat || row.dataset.seat >= players;
    for (const group of all("[data-variant]")) group.hidden = !variants.includes(group.dataset.variant);
    for (const label of all("[data-file]")) {
      label.textContent = typed[label.dataset.file]?.name ?? "";
      label.nextElementSibling.hidden = !typed[label.dataset.file];
    }
  }

  function choices() {
    const data = new FormData(form);
    const players = Number(data.get("players") ?? all("[data-seat]").length);
    return {
      players,
      seat: Number(data.get("seat")),
      seats: Array.from({ length: players }, (_, seat) => data.get(`seat:${seat}`)),
      variants: [...data.keys()].filter((key) => key.startsWith("variant:")).map(bare),
      clock: Number(data.get("clock")),
      name: data.get("name") || (wasSent ? "" : undefined),
    };
  }

  function order() {
    const options = {}, files = {}, moves = typed.moves?.trim();
    for (const { name, type } of all("[name^='option:']:not([data-variant][hidden] *)")) {
      if (name in typed) (type === "file" ? files : options)[bare(name)] = typed[name].content ?? typed[name];
    }
    const record = typed.record?.content ?? (wasSent && !game ? "" : undefined);
    return { ...choices(), game, options, files, record, moves: !moves ? null : /^\d{1,9}$/.test(moves) ? Number(moves) : -1 };
  }

  async function check() {
    clearTimeout(timer);
    checking?.abort();
    const { signal } = (checking = new AbortController());
    form.ariaBusy = true;
    const answer = await post("check", order(), signal);
    await pressed;  // or a line that comes or goes would move what is under the finger
    if (signal.aborted) return;
    const slots = answer.slots ?? {};
    usual = answer.usual ?? usual;
    // Twice, since a slot can bring others.
    for (const _ of [1, 2]) for (const slot of all("[data-slot]")) put(slot, slots[slot.dataset.slot] ?? "");
    if (answer.refusal) tell(answer.refusal);
    for (const control of all(".field [name]")) control.ariaInvalid = `problem:${control.name}` in slots;
    fill();
    // The button at the foot could hide what is said of the field being typed in.
    if (document.activeElement.ariaInvalid === "true") document.activeElement.parentElement.scrollIntoView({ block: "nearest" });
    form.ariaBusy = false;
  }

  function put(slot, html) {
    if ((slot.shown ?? "") === html) return;
    slot.innerHTML = slot.shown = html;
    if (html && slot.matches(".problem")) slot.closest("details")?.setAttribute("open", "");
  }

  function tell(text) {
    const slot = form.querySelector(".send .problem");
    slot.textContent = slot.shown = text[0].toUpperCase() + text.slice(1);
  }

  function keep(name, value) {
    if (value === undefined) delete typed[name];
    else typed[name] = value;
    try {
      sessionStorage[`form ${game}`] = JSON.stringify(typed);
    } catch {}  // the storage is full, and the form works without it
  }

  function change(name, value, wait = 0) {
    if (name === "record") typed = {};
    if (name !== "name") keep(name, value);
    fill();
    checking.abort();
    clearTimeout(timer);
    form.ariaBusy = true;
    timer = setTimeout(check, wait);
  }

  lobby.oninput = ({ target: { name, type, value, checked } }) => {
    if (type !== "file") change(name, type === "checkbox" ? String(checked) : value, type === "text" ? TYPING_MS : 0);
  };
  lobby.onchange = async ({ target }) => {
    const [file] = target.files ?? [];
    if (!file) return;
    const content = await base64Of(file.slice(0, Number(target.dataset.most) + 1));
    target.value = "";  // or a corrected file of the same name would not count as a change
    if (target.isConnected) change(target.name, { name: file.name, content });
  };
  lobby.addEventListener("toggle", ({ target }) => target.matches("details") && keep("open", target.open), true);
  lobby.addEventListener("close", () => hold(lobby), true);
  lobby.onpointerdown = () => {
    pressed = new Promise((done) => {
      onpointerup = onpointercancel = () => setTimeout(done, 50);
      setTimeout(done, PRESS_MS);  // a menu that the press opens can swallow its end
    });
  };

  lobby.onclick = (event) => {
    const { target } = event, now = performance.now();
    // A label's click comes again on its box, so that is where it is counted.
    const toggle = target.closest("summary, [type=checkbox]");
    if (toggle && lastTap.toggle === toggle && now - lastTap.at < DOUBLE_TAP_MS) event.preventDefault();
    else if (toggle) lastTap = { toggle, at: now };
    const data = target.closest("button")?.dataset ?? {};
    if ("table" in data) sit(tokens[data.table]);
    else if ("game" in data || "back" in data) {
      history.pushState({ game: data.game ?? null }, "");
      show(data.game);
    } else if ("rules" in data) {
      form.querySelector("dialog").showModal();
      hold(lobby);
    } else if ("close" in data) form.querySelector("dialog").close();
    else if ("choose" in data) form.elements[data.choose].click();
    else if ("remove" in data) {
      target.parentElement.querySelector("button").focus();
      change(data.remove, undefined);
    }
  };

  lobby.onsubmit = async (event) => {
    event.preventDefault();
    if (lobby.inert) return;
    lobby.inert = wasSent = true;
    const { token, refusal } = await post("tables", order());
    if (token) return sit(token);
    await check();
    lobby.inert = false;
    if (!form.querySelector(".problem:not(:empty, .warning)")) tell(refusal);
    const problem = form.querySelector(".problem:not(:empty, .warning)");
    problem.closest("details")?.setAttribute("open", "");
    problem.parentElement.querySelector(":checked, [name]:not([hidden], [type=radio]), button")?.focus({ preventScroll: true });
    problem.scrollIntoView({ block: "center" });
    hold(lobby);
  };

  onpopstate = ({ state }) => location.hash.length > 1 || show(state?.game);
  if (first && !history.state) {
    history.replaceState({ game: first.game }, "");
    if (first.variant) sessionStorage[`form ${first.game}`] ??= JSON.stringify({ [`variant:${first.variant}`]: "true" });
  }
  lobby.hidden = false;
  show(history.state?.game);
}

const bare = (key) => key.slice(key.indexOf(":") + 1);

function sit(token) {
  const [invitation] = token.split(".");
  sessionStorage[`seat ${invitation}`] = token;
  history.replaceState({ game: null }, "");
  location.hash = invitation;
}

// A table's page keeps each seat that this browser has had.
function keptTokens() {
  return Object.keys(localStorage).filter((key) => key.startsWith("seat ")).map((key) => JSON.parse(localStorage[key])[1]);
}

// The bytes as they are, since only the option's reader knows their encoding.
async function base64Of(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
