// Building blocks for results. Strings only ever become text nodes, never markup.

export const MAX_SHOWN = 200; // A result can list tens of thousands of things.
const MAX_PLACES = 3;

export const byId = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];

/** tag is like "p" or "p.note.bad". Children may be nested in arrays, or be undefined or false. */
export function element(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(name);
  made.classList.add(...classes);
  for (const child of children.flat(Infinity)) if (child) made.append(child);
  return made;
}

export function button(label, onClick, tag = "button") {
  const made = element(tag, label);
  made.addEventListener("click", onClick);
  return made;
}

/** A pointer or an id gets quotes and escapes if it could be misread without them. */
export function name(string) {
  return element("code", /^[!#-~]+$/.test(string) ? string : JSON.stringify(string));
}

export function place(pointer) {
  return pointer ? name(pointer) : "the root";
}

/** A few places, and how many more there are. */
export function places(pointers) {
  const shown = pointers.slice(0, MAX_PLACES).map((at, index) => [index ? ", " : "", place(at)]);
  const rest = pointers.length - MAX_PLACES;
  return rest > 0 ? [shown, ` and ${rest} more`] : shown;
}

/** A value's text. A long one scrolls, so the keyboard must be able to reach it. */
export function valueBox(...children) {
  const box = element("pre", children);
  const isLong = box.textContent.length > 400 || box.textContent.split("\n").length > 16;
  return isLong ? Object.assign(box, { className: "long", tabIndex: 0 }) : box;
}

/** Text under a caption, like the templates' snippet. */
export function snippet(id, label, text, ...buttons) {
  const caption = Object.assign(element("span", label), { id: `${id}-label` });
  const body = Object.assign(element("pre", text), { id, tabIndex: 0 });
  return element("figure.snippet", element("figcaption", caption, buttons), body);
}

/** For the snippet with this id. copy.js makes it work. */
export function copyButton(id) {
  const copy = Object.assign(element("button", "Copy"), { ariaLive: "polite" });
  copy.dataset.copies = id;
  copy.setAttribute("aria-describedby", `${id}-label`);
  return copy;
}

export function download(text, fileName) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(element("a"), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}

/** Each item as an element, up to a limit, and a note on those left out. */
export function some(items, show) {
  const rest = items.length - MAX_SHOWN;
  return {
    shown: items.slice(0, MAX_SHOWN).map(show),
    note: rest > 0 ? element("p.note", `And ${rest} more in the raw JSON.`) : undefined,
  };
}

/** If not all the items can be shown, those that matter move to the front. */
export function firstIfCut(items, matters) {
  if (items.length <= MAX_SHOWN) return items;
  return [...items.filter(matters), ...items.filter((item) => !matters(item))];
}

export function table(headings, items, cellsOf = (cells) => cells) {
  const cell = (content, index) => {
    const made = element("td", content);
    made.dataset.heading = headings[index]; // A narrow screen has no row of headings.
    return made;
  };
  const { shown, note } = some(items, (item) => element("tr", cellsOf(item).map(cell)));
  const top = headings.map((heading) => element("th", heading));
  const grid = element("table", element("thead", element("tr", top)), element("tbody", shown));
  return [element("div.table", grid), note];
}

const keys = new WeakMap();

/**
 * Makes parent's children one for each item. A child whose key is still there is left alone, since
 * a new one would lose the focus, what is typed in it, and a click that is under way.
 */
export function drawList(parent, items, build, keyOf = (item) => item) {
  const wanted = new Map(items.map((item) => [keyOf(item), item]));
  for (const child of [...parent.children]) if (!wanted.has(keys.get(child))) child.remove();
  const kept = new Map([...parent.children].map((child) => [keys.get(child), child]));
  [...wanted].forEach(([key, item], index) => {
    const child = kept.get(key) ?? build(item);
    keys.set(child, key);
    const there = parent.children[index] ?? null;
    if (there !== child) parent.insertBefore(child, there);
  });
}

export function clip(text, length) {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
