// The lobby, or the table whose invitation is in the address. That is after the #, which a browser
// sends to no server. All HTML comes from the server, which has escaped every text in it.
import { showLobby } from "./lobby.js";
import { showTable } from "./table.js";

const part = (id) => document.getElementById(id);
const language = localStorage.language ?? navigator.languages.join();

const ANSWER_MS = 30000, RETRY_MS = 1000;
let offline = "The server does not answer. Trying again.";

// Asks until the server answers, or until the answer is no longer wanted.
async function post(path, data, unwanted) {
  const body = JSON.stringify({ ...data, language });
  while (!unwanted?.aborted) {
    try {
      const response = await fetch(path, { method: "POST", body, signal: AbortSignal.timeout(ANSWER_MS) });
      const answer = response.status === 403 ? { refusal: await response.text() } : await response.json();
      complain("");
      return answer;
    } catch {
      if (!unwanted?.aborted) complain(offline);
      await new Promise((done) => setTimeout(done, RETRY_MS));
    }
  }
}

function complain(text) {
  part("problem").textContent = text ? text[0].toUpperCase() + text.slice(1) : "";
}

const { words, languages, language: spoken, refusal } = await post("words", {});
if (refusal) {
  complain(refusal);
  throw new Error(refusal);
}
document.documentElement.lang = spoken;
offline = words.offline;
part("home").ariaLabel = part("home").title = part("way-back").textContent = words.new;
part("language").innerHTML = languages;
part("language").ariaLabel = words.language;
part("language").onchange = (event) => {
  localStorage.language = event.target.value;
  location.reload();
};
addEventListener("input", ({ target }) => target.name === "name" && (localStorage.name = target.value), true);
onhashchange = () => location.reload();

const page = { part, post, complain, words, language };
if (location.hash.length > 1) showTable(page, location.hash.slice(1));
else showLobby(page);
