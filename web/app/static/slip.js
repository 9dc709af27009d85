// Keeps the slip in the browser, so that it outlives an outage, a restart of the bot and a new sign-in.
// The server writes it in a data-slip attribute when it changes, and gets it back with each request that needs it.

import { user } from "./telegram.js";

const KEY = `slip:${user.id ?? "browser"}`;
let slip = "";

export function addedTo(path) {
  if (!/^\/(match|slip)/.test(path)) return path;
  try {
    slip = localStorage.getItem(KEY) ?? slip;
  } catch {} // where storage is refused, the slip lasts as long as the page
  return slip ? `${path}${path.includes("?") ? "&" : "?"}${new URLSearchParams({ slip })}` : path;
}

export function keepFrom(screen) {
  const holder = screen.querySelector("[data-slip]");
  if (!holder) return;
  slip = holder.dataset.slip;
  try {
    localStorage.setItem(KEY, slip);
  } catch {}
}
