// Fetches the screens. The server writes all HTML, and marks what should happen:
//   a[href^="/"]        opens a screen; with data-download it fetches a file
//   form                is sent without leaving the page; with data-live, at every change, and again after an outage
//   button[data-live]   does what can safely be done twice, so its form is sent again after an outage
//   [name=changed]      in a form: it is sent with the names of the fields that the reader has changed
//   [data-quiet]        holds fields of a live form whose changes send nothing
//   [data-refresh]      on a screen: it is fetched again after so many seconds, and .price is hidden while that fails
//   input[data-filter]  hides the elements that match its selector, but not its text

import * as kept from "./kept.js";
import { morph } from "./morph.js";
import * as slip from "./slip.js";
import * as telegram from "./telegram.js";

const screen = document.getElementById("screen");
const toast = document.getElementById("toast");
const TROUBLES = { 401: "signed-out", 403: "stranger", 429: "busy", 502: "offline", 503: "offline", 504: "offline" };
const RETRY = 3000;
const PATIENCE = 8000; // milliseconds, after which the prices on show count as old
const TOAST = 8000;

let address = "/value";
let latest = 0; // the newest request, whose answer alone is shown
let posting = Promise.resolve(); // changes reach the server in the order in which they were made
let unsent = null;
let timer, toastTimer;
const changed = new Set(); // the fields, and each box as field=value, that the reader has changed since the last answer

async function ask(path, body) {
  const headers = { "x-tipster": "1", "x-owner": kept.owner };
  if (telegram.initData) headers.authorization = `tma ${telegram.initData}`;
  const slow = setTimeout(() => report("offline"), body === undefined ? PATIENCE : 4 * PATIENCE);
  try {
    const options = body === undefined ? {} : { method: "POST", body: new URLSearchParams(body) };
    const response = await fetch(slip.addedTo(path), { headers, signal: AbortSignal.timeout?.(8 * PATIENCE), ...options });
    const text = await response.text();
    if (path === "/signout" || [403, 409].includes(response.status)) forget();
    if (response.status === 409) return { ok: false, text: "", isAnothers: true };
    if (response.headers.has("x-owner")) kept.belongTo(response.headers.get("x-owner"));
    if (response.ok && body !== undefined) slip.keepFrom(parsed(text));
    return { ok: response.ok, trouble: TROUBLES[response.status], text };
  } catch {
    return { ok: false, trouble: "offline" };
  } finally {
    clearTimeout(slow);
  }
}

function forget() {
  kept.erase();
  unsent = null;
  screen.replaceChildren();
}

// `how` is "open" for another screen, "send" for a form, "live" for a live one, and "refresh".
async function load(path, how, body) {
  const number = ++latest;
  clearTimeout(timer);
  if (how === "live") keep({ address, path, body });
  const answer = await (body === undefined ? ask(path) : (posting = posting.then(() => ask(path, body))));
  if (answer.isAnothers) return load(address, "open");
  if (number !== latest) {
    if (how === "send" && answer.ok) showToast(parsed(answer.text).querySelector("template").content);
    return;
  }
  report(answer.trouble);
  if (how === "live" && !answer.trouble) keep(null);
  if (how === "open" && answer.trouble) unsent ??= { address: path, path };
  if (answer.ok) show(parsed(answer.text), body === undefined ? path : address, how);
  else if (!answer.trouble) showToast(answer.text);
  if (!answer.ok && !answer.trouble && !screen.firstChild && path !== "/value") return load("/value", "open");
  if (how === "refresh" && !answer.ok) document.body.classList.add("stale");
  const seconds = Number(screen.firstElementChild?.dataset.refresh);
  if (["signed-out", "stranger"].includes(answer.trouble)) return;
  if (answer.trouble || seconds) timer = setTimeout(again, answer.trouble ? RETRY : 1000 * seconds);
}

function again() {
  if (document.hidden) return;
  if (unsent) load(unsent.path, "live", unsent.body);
  else load(address, "refresh");
}

function parsed(html) {
  const holder = document.createElement("template");
  holder.innerHTML = html;
  return holder.content;
}

function show(fresh, path, how) {
  const root = fresh.firstElementChild;
  const said = root.querySelector(":scope > template");
  const next = root.dataset.address ?? path;
  const isAnother = !screen.firstChild || next.split("?")[0] !== address.split("?")[0];
  said.remove();
  document.body.classList.remove("stale");
  if (how === "send" && document.activeElement.matches("input:not([type])")) document.activeElement.blur(); // so it is emptied
  address = next;
  if (location.hash !== `#${address}`) history[isAnother && screen.firstChild ? "pushState" : "replaceState"](null, "", `/#${address}`);
  document.documentElement.lang = root.lang;
  if (how !== "refresh") changed.clear();
  if (isAnother) screen.replaceChildren(root);
  else morph(screen, fresh, how === "refresh");
  if (isAnother) {
    scrollTo(0, 0);
    screen.querySelector("h1").focus();
  }
  if (said.content.textContent.trim()) showToast(said.content);
  screen.querySelectorAll("input[data-filter]").forEach(filter);
  document.title = `${screen.querySelector("h1").textContent} · Tipster`;
  telegram.showBack(Boolean(screen.querySelector("a.back")));
}

function showToast(content) {
  toast.replaceChildren(content);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.contains(document.activeElement) || toast.replaceChildren(), TOAST);
}

function report(trouble) {
  if (trouble) document.body.classList.add("stale"); // until a screen has come
  const notices = [...document.querySelectorAll("#notices p")];
  const wanted = screen.firstChild ? document.documentElement.lang : (telegram.user.language_code ?? navigator.language);
  const language = notices.find((notice) => wanted.startsWith(notice.lang))?.lang ?? "en";
  for (const notice of notices) notice.hidden = notice.dataset.when !== trouble || notice.lang !== language;
}

// A change that has not reached the server outlives the page, as signing in again opens a new one.
function keep(change) {
  unsent = change;
  kept.set("unsent", change ? JSON.stringify({ ...change, at: Date.now() }) : "");
}

function keptChange() {
  try {
    const change = JSON.parse(kept.get("unsent"));
    return Date.now() - change.at < 3600_000 ? change : null;
  } catch {
    return null;
  }
}

function send(form, button, how) {
  const fields = new URLSearchParams(new FormData(form));
  if (button?.name) fields.append(button.name, button.value);
  if (fields.has("changed")) for (const name of [...changed, button?.name ?? ""]) fields.append("changed", name);
  const path = button?.getAttribute("formaction") ?? form.getAttribute("action");
  if ((button?.getAttribute("formmethod") ?? form.getAttribute("method")) === "post") load(path, how, `${fields}`);
  else load(`${path}?${fields}`, how);
}

function filter(input) {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
  for (const item of screen.querySelectorAll(input.dataset.filter)) {
    item.hidden = !plain(item.textContent).includes(plain(input.value));
  }
}

async function download(path) {
  const answer = await ask("/download", { path });
  report(answer.trouble);
  if (answer.isAnothers) load(address, "open");
  else if (answer.ok) telegram.download(new URL(answer.text, location.origin));
  else if (!answer.trouble) showToast(answer.text);
}

async function start() {
  const token = location.hash.match(/^#signin=(.+)/)?.[1];
  const named = location.hash.startsWith("#/") ? location.hash.slice(1) : new URLSearchParams(location.search).get("open");
  history.replaceState(null, "", "/"); // a signature or a link's secret stays out of the history
  if (token) await ask("/signin", { token });
  if (/^\/[a-z]/.test(named ?? "")) address = named;
  unsent = keptChange();
  if (!unsent || (named && named.split("?")[0] !== unsent.address.split("?")[0])) return load(address, "open");
  address = unsent.address;
  again();
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link) return;
  event.preventDefault();
  const path = link.getAttribute("href");
  if (link.hasAttribute("data-download")) download(path);
  else if (path.startsWith("/")) load(path, "open");
  else telegram.openLink(link.href);
});
addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.target, event.submitter, event.submitter?.hasAttribute("data-live") ? "live" : "send");
  if (toast.contains(event.target)) toast.replaceChildren();
});
addEventListener("change", ({ target }) => {
  changed.add(target.name);
  if (target.type === "checkbox") changed.add(`${target.name}=${target.value}`);
  if (target.form?.hasAttribute("data-live") && target.name && !target.closest("[data-quiet]")) send(target.form, null, "live");
});
addEventListener("input", ({ target }) => target.dataset.filter && filter(target));
addEventListener("popstate", () => {
  if (location.hash.startsWith("#signin=")) start();
  else if (/^#\/[a-z]/.test(location.hash)) load(location.hash.slice(1), "open");
});
addEventListener("offline", () => report("offline"));
addEventListener("online", again);
document.addEventListener("visibilitychange", () => {
  if (!screen.firstElementChild?.dataset.refresh && !unsent) return;
  document.body.classList.add("stale");
  again();
});

telegram.start();
start();
