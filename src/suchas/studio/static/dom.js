// Building the studio's own elements. Strings always become text, never markup.

export const byId = (id) => document.getElementById(id);

/** `element("li.current", {onclick}, "text", child)`. Properties with a hyphen are set as attributes. */
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "hue") made.style.setProperty("--hue", value);
    else if (name.includes("-")) made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children.flat(2).filter(Boolean));
  return made;
}

/** Replaces the children, and keeps the keyboard's focus on the control with the same `data-key`. */
export function refill(parent, children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...children.flat().filter(Boolean));
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** Shows a floating element under a box, or over it where there is no room, and always on screen. */
export function float(floating, box, gap) {
  floating.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = floating;
  const top = box.bottom + gap + height < innerHeight ? box.bottom + gap : box.top - gap - height;
  floating.style.left = `${Math.max(8, Math.min(box.left, innerWidth - width - 8))}px`;
  floating.style.top = `${Math.max(8, Math.min(top, innerHeight - height - 8))}px`;
}

let toastTimer;

export function toast(message) {
  Object.assign(byId("toast"), { textContent: message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), 2000 + 50 * message.length);
}

export const shortened = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

export const figure = (count) => count.toLocaleString("en");

export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A long name loses its beginning, since names differ at the end. */
export const drawName = (name) => element("span.name", { title: name }, element("bdi", {}, name));

const drawnFrom = new WeakMap();

/** Refills only when the data is new, since a button that is replaced while it is pressed loses the click. */
export function redraw(parent, data, draw) {
  const source = JSON.stringify(data);
  if (drawnFrom.get(parent) !== source) refill(parent, draw());
  drawnFrom.set(parent, source);
}
