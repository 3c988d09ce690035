// The keyboard: / to search, arrows through the results, L to like and S to skip.

import { byId } from "./dom.js";

const STEPS = { ArrowDown: 1, ArrowUp: -1 };
const BUTTONS = { l: ".like", s: ".skip" };

export function onKey(event) {
  // While an input method is composing, the arrows choose among its candidates.
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  const act = actionFor(event.key, event.target);
  if (!act) return;
  event.preventDefault();
  act();
}

function actionFor(key, target) {
  const query = byId("query");
  const titles = [...document.querySelectorAll(".answer > :not([hidden]) li :is(.title, .chip)")];
  if (target === query) return key === "ArrowDown" ? () => titles[0]?.focus() : null;
  if (target.matches("input, select")) return null;
  if (key === "/" || key === "Escape") return () => (query.focus(), query.select());

  const item = target.closest(".answer li");
  if (item && key in STEPS) {
    const place = titles.indexOf(item.querySelector(".title, .chip")) + STEPS[key];
    return () => (place < 0 ? query : titles[place])?.focus();
  }
  const button = BUTTONS[key.toLowerCase()];
  return item && button ? () => item.querySelector(button)?.click() : null;
}
