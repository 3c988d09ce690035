// Keys and clicks that mean the same all over the page.

/** The second click of a double click would undo the first, or land on what the first brought there. */
export function onClick(event) {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

export function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
  const act = actionFor(event.key, event.target);
  if (!act) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) act();
}

function actionFor(key, target) {
  const box = document.getElementById("query");
  const stops = [...document.querySelectorAll("#results .title, .nothing :is(a, button)")];
  const focus = (element) => element && (() => element.focus());
  if (target === box) return key === "ArrowDown" && box.selectionStart === box.value.length && focus(stops[0]);
  if (target.matches("input:not([type=checkbox]), select")) return null;
  if (key === "/") return () => (box.focus(), box.select());

  const card = target.closest(".card");
  if (!card) return null;
  const button = { l: ".like", s: ".skip" }[key.toLowerCase()];
  if (button) return () => card.querySelector(button).click();

  const columns = getComputedStyle(card.parentNode).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  const place = stops.indexOf(card.querySelector(".title")) + step;
  return step && focus(place < 0 ? box : stops[place] ?? document.getElementById("more") ?? stops.at(-1));
}
