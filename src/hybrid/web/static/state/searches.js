// What happened in each of this tab's searches, so that Back or a reload resumes one and does not repeat it.

import { observed } from "./store.js";

const KEPT = 100;
const saved = observed([], "sessionStorage", "searches");

export const searches = new Map(saved.value);

/** `fixed` is the top of the list, down to the last film that was acted on: those films keep their places. */
export function searchOf(id) {
  if (!searches.has(id)) searches.set(id, { scroll: 0, fixed: [], shown: [], opened: [], liked: [], logged: null });
  return searches.get(id);
}

export function fixDownTo({ id, hits }, film) {
  const search = searchOf(id);
  const place = hits.findIndex((hit) => hit.id === film.id);
  if (place >= search.fixed.length) search.fixed = hits.slice(0, place + 1).map((hit) => hit.id);
}

addEventListener("pagehide", () => {
  saved.value = [...searches].filter(([, { scroll, fixed, logged }]) => scroll || fixed.length || logged).slice(-KEPT);
});
