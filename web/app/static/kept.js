// What the browser keeps for one subscriber, so that it outlives an outage, a restart of the bot and a new sign-in.
// The server names that owner with each screen, and refuses a request that names another.

import { user } from "./telegram.js";

const OWNER = `owner:${user.id ?? "browser"}`;
const inPage = new Map(); // where storage is refused, things last as long as the page

export let owner = read(OWNER);
export const get = (name) => read(`${name}:${owner}`);
export const set = (name, value) => owner && write(`${name}:${owner}`, value);

export function belongTo(name) {
  owner = name;
  write(OWNER, name);
}

export function erase() {
  set("slip", "");
  set("unsent", "");
  belongTo("");
}

function read(key) {
  try {
    return localStorage.getItem(key) ?? "";
  } catch {
    return inPage.get(key) ?? "";
  }
}

function write(key, value) {
  inPage.set(key, value);
  try {
    if (value) localStorage.setItem(key, value);
    else localStorage.removeItem(key);
  } catch {}
}
