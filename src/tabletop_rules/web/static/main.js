// The lobby, or the table whose invitation is in the address. That is after the #, which a browser
// sends to no server. All HTML comes from the server, which has escaped every text in it.
import { showLobby } from "./lobby.js";
import { showTable } from "./table.js";

const part = (id) => document.getElementById(id);
const language = localStorage.language ?? navigator.languages.join();

async function post(path, data) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify({ ...data, language }) });
  return response.status === 403 ? { refusal: await response.text() } : response.json();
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
part("home").ariaLabel = part("home").title = words.new;
part("language").innerHTML = languages;
part("language").ariaLabel = words.language;
part("language").onchange = (event) => {
  localStorage.language = event.target.value;
  location.reload();
};
onhashchange = () => location.reload();

const page = { part, post, complain, words, language };
if (location.hash.length > 1) showTable(page, location.hash.slice(1));
else showLobby(page);
