// The server writes the slip in a data-slip attribute when it changes, and gets it back with each request that needs it.

import * as kept from "./kept.js";

export function addedTo(path) {
  const slip = /^\/(match|slip)/.test(path) && kept.get("slip");
  return slip ? `${path}${path.includes("?") ? "&" : "?"}${new URLSearchParams({ slip })}` : path;
}

export function keepFrom(screen) {
  const holder = screen.querySelector("[data-slip]");
  if (holder) kept.set("slip", holder.dataset.slip);
}
