// Makes the page look like a new answer by changing only what differs, so that focus, scrolling and typing stay.

export function morph(old, fresh, keepsTyping) {
  const byId = new Map([...old.children].filter((child) => child.id).map((child) => [child.id, child]));
  const wanted = new Set([...fresh.children].map((child) => child.id));
  for (const [id, child] of byId) if (!wanted.has(id)) child.remove();
  let place = old.firstChild;
  for (const node of [...fresh.childNodes]) {
    const isSameKind = place?.nodeName === node.nodeName && !place.id && !node.id;
    const kept = isSameKind ? place : byId.get(node.id);
    if (kept === place) place = place.nextSibling;
    else old.insertBefore(kept ?? node, place);
    if (kept) update(kept, node, keepsTyping);
  }
  while (place) {
    const next = place.nextSibling;
    place.remove();
    place = next;
  }
}

function update(old, fresh, keepsTyping) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const { value, checked } = fresh;
  // Whether a <details> is open is the reader's choice, unless they have just sent the form in it.
  const isOurs = (name) => name !== "open" || (!keepsTyping && old.hasAttribute("data-closes"));
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name) && isOurs(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && isOurs(name)) old.setAttribute(name, value);
  }
  morph(old, fresh, keepsTyping);
  if (keepsTyping || !old.matches("input[name], select, textarea")) return;
  if (old.matches("[type=checkbox], [type=radio]")) old.checked = checked;
  else if (old !== document.activeElement || old.matches("select")) old.value = value;
}
