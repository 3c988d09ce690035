// Elements are built from nodes and never from HTML, so a catalogue's text cannot become markup.

export const byId = (id) => document.getElementById(id);

/** `h("p.note", {title: "…", onclick}, child, …)`. Attributes and children that are null are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null) continue;
    if (name.startsWith("on")) element[name] = value;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null));
  return element;
}

const ICONS = {
  like: "M12 20s-7.5-4.6-7.5-10.2A4.2 4.2 0 0 1 12 7.3a4.2 4.2 0 0 1 7.5 2.5C19.5 15.4 12 20 12 20z",
  skip: "M20 12a8 8 0 1 1-16 0 8 8 0 0 1 16 0zM6.4 6.4l11.2 11.2",
  similar: "M4 8h11v12H4zM9 4h11v12",
  close: "M6 6l12 12M18 6L6 18",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/** Replace the children. The keyboard's focus stays on the control with the same `data-key`. */
export function redraw(parent, children) {
  const controls = () => [...parent.querySelectorAll("[data-key]")];
  const place = controls().indexOf(document.activeElement);
  const key = document.activeElement?.dataset.key;
  parent.replaceChildren(...children.flat(Infinity).filter((child) => child != null));
  if (place < 0) return;
  const now = controls();
  const heir = now.find((control) => control.dataset.key === key) ?? now[place] ?? now.at(-1);
  (heir ?? document.querySelector(".answer"))?.focus({ preventScroll: true });
}

/** The text from code point `from` on, with spans marked. The server counts code points, not UTF-16 units. */
export function marked(text, spans = [], from = 0) {
  const points = [...text];
  const pieces = [];
  let at = from;
  for (const [start, end] of spans) {
    if (start < at) continue;
    pieces.push(points.slice(at, start).join(""), h("mark", {}, points.slice(start, end).join("")));
    at = end;
  }
  return [...pieces, points.slice(at).join("")];
}

/** The language to set a text in, so that Chinese is not drawn with Japanese glyphs. */
export function languageOf(text) {
  if (/[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(text)) return "ja";
  return /\p{Script=Han}/u.test(text) ? "zh" : null;
}
