// The form that makes a table.
export async function showLobby({ part, post, complain, words }) {
  const lobby = part("lobby");
  let latest = 0;
  let remembered = {};  // the options, which the form leaves out while its game does not load

  function filled() {
    const data = new FormData(lobby.querySelector("form"));
    const options = {};
    for (const input of lobby.querySelectorAll("[data-option]")) {
      const { option, usual } = input.dataset;
      if (input.type !== "file") remembered[option] = input.value === usual ? undefined : input.value;
      else if (!input.files.length) delete remembered[option];
      options[option] = remembered[option];
    }
    return {
      game: data.get("game"),
      variants: data.getAll("variants"),
      players: Number(data.get("players")),
      seats: ["", ...data.getAll("seats")],
      clock: Number(data.get("clock")),
      name: data.get("name"),
      options,
    };
  }

  async function ask(path, order) {
    try {
      const answer = await post(path, order);
      complain("");
      return answer;
    } catch {
      complain(words.offline);
      return {};
    }
  }

  // The form is drawn again, and keeps what has been typed, chosen and opened in the meantime.
  async function draw(order, onlyRules = false) {
    const number = ++latest;
    const { html, refusal } = await ask("lobby", order);
    if (refusal) complain(refusal);
    if (!html || number !== latest) return;
    const fresh = document.createElement("template");
    fresh.innerHTML = html;
    const twinOf = (old) => fresh.content.querySelector(selector(old));
    for (const old of lobby.querySelectorAll("details[open]")) twinOf(old)?.setAttribute("open", "");
    if (onlyRules) {
      const rules = fresh.content.getElementById("lobby-rules");
      if (rules) part("lobby-rules")?.replaceWith(rules);
      return;
    }
    const focused = lobby.contains(document.activeElement) && twinOf(document.activeElement);
    const name = lobby.querySelector("[name=name]");
    if (name) twinOf(name).value = name.value;
    for (const old of lobby.querySelectorAll("[type=file]")) {
      if (twinOf(old)) twinOf(old).files = old.files;
    }
    lobby.replaceChildren(fresh.content);
    if (focused) focused.focus({ preventScroll: true });
  }

  lobby.onchange = async ({ target }) => {
    if (!("redraws" in target.dataset)) return;
    if (target.files?.length) remembered[target.dataset.option] = await textOf(target.files[0]);
    const order = filled(), { game, name, clock } = order;
    if (target.name === "game") {
      remembered = {};
      draw({ game, name, clock });
    } else {
      draw({ ...order, options: remembered }, "option" in target.dataset);
    }
  };
  // Or a file that has been corrected, and is chosen again, would not count as a change.
  lobby.onclick = ({ target }) => {
    if (target.type === "file") target.value = "";
  };
  lobby.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
  lobby.onsubmit = async (event) => {
    event.preventDefault();
    event.submitter.disabled = true;
    const order = filled();
    const { invitation, token, refusal } = await ask("tables", order);
    event.submitter.disabled = false;
    part("form-problem").textContent = refusal ?? "";
    if (!token) return;
    localStorage.name = order.name;
    sessionStorage[`seat ${invitation}`] = token;
    location.hash = invitation;
  };
  await draw({ name: localStorage.name });
  lobby.hidden = false;
}

function selector({ id, name, value, type, dataset, localName }) {
  if (id) return `#${id}`;
  if (dataset.option) return `[data-option="${CSS.escape(dataset.option)}"]`;
  const which = type === "radio" || type === "checkbox" ? `[value="${CSS.escape(value)}"]` : "";
  return name ? `[name="${name}"]${which}` : localName;
}

async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  return new TextDecoder(marked ?? "utf-8").decode(bytes).trim() || "[]";
}
