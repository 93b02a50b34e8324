// The form that makes a table.
export async function showLobby({ part, post, complain, words }) {
  const lobby = part("lobby");
  let latest = 0;
  let remembered = {};  // the options, which the form leaves out while its game does not load
  let uploads = {};  // the content of each chosen file
  let record;  // and of a saved game

  function filled() {
    const data = new FormData(lobby.querySelector("form"));
    const options = {}, files = {};
    for (const input of lobby.querySelectorAll("[data-option]")) {
      const { option, usual } = input.dataset;
      if (input.type !== "file") remembered[option] = input.value === usual ? undefined : input.value;
      else if (!input.files.length) delete uploads[option];
      options[option] = remembered[option];
      files[option] = uploads[option];
    }
    const seat = Number(data.get("seat")), seats = data.getAll("seats");
    seats.splice(seat, 0, "");
    return {
      game: data.get("game"),
      variants: data.getAll("variants"),
      players: Number(data.get("players")),
      seats,
      seat,
      record,
      moves: data.get("moves") ? Number(data.get("moves")) : null,
      clock: Number(data.get("clock")),
      name: data.get("name"),
      options,
      files,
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
    if (refusal && !lobby.querySelector("[name=moves]")) record = undefined;
    if (number !== latest) return;
    if (!html) return part("lobby-files")?.replaceChildren();
    const fresh = document.createElement("template");
    fresh.innerHTML = html;
    const twinOf = (old) => fresh.content.querySelector(selector(old));
    for (const old of lobby.querySelectorAll("details[open]")) twinOf(old)?.setAttribute("open", "");
    if (onlyRules) {
      const [rules, read] = ["lobby-rules", "lobby-files"].map((id) => fresh.content.getElementById(id));
      if (rules) part("lobby-rules")?.replaceWith(rules);
      if (read) part("lobby-files")?.replaceChildren(...read.childNodes);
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

  lobby.onchange = lobby.oncancel = async ({ target }) => {
    if (!("redraws" in target.dataset)) return;
    const content = target.files?.length ? await base64Of(target.files[0]) : undefined;
    if (target.name === "record") record = content;
    else if (content !== undefined) uploads[target.dataset.option] = content;
    const order = filled(), { game, name, clock } = order;
    if (target.name === "game" || target.name === "record") {
      remembered = {};
      uploads = {};
      draw({ game, name, clock, record });
    } else {
      draw({ ...order, options: remembered, files: uploads }, "option" in target.dataset);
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

// The bytes as they are, since only the option's reader knows their encoding.
async function base64Of(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
