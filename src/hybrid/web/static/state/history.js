// One history entry for each search, choice and film, but not for each keystroke.
// An entry holds the id of its search, and how many films have been opened on top of the list.

import { addressOf } from "./address.js";
import { changed, randomId } from "./store.js";

const PAUSE_MS = 1500;
let draft = null; // the field that is being typed in, and when it last was

export const searchId = () => history.state.search;
export const isTyping = () => draft !== null;
export const endTyping = () => (draft = null);

/** The state after these changes. Another search starts at its first page, with no film open. */
export function after(state, changes) {
  const next = { ...state, ...changes };
  return isSameSearch(state, next) ? next : { ...next, pages: "", film: "" };
}

export function go(state, changes, { replace = false } = {}) {
  const next = after(state, changes);
  const stays = replace || addressOf(next) === addressOf(state);
  const entry = {
    search: isSameSearch(state, next) ? searchId() : randomId(),
    films: next.film ? history.state.films + !stays : 0,
    shared: Boolean(next.film) && history.state.shared,
  };
  history[stays ? "replaceState" : "pushState"](entry, "", addressOf(next));
  endTyping();
  changed();
}

/** Typing rewrites its own entry, until there is a pause after which the text does not simply go on. */
export function type(state, changes, field, text) {
  const replace = draft?.field === field && (text.startsWith(draft.text) || Date.now() - draft.at < PAUSE_MS);
  go(state, changes, { replace });
  draft = { field, text, at: Date.now() };
}

/** Go back to the list's own entry. A film that came by its address has none behind it. */
export function closeFilm(state) {
  if (history.state.films && !history.state.shared) history.go(-history.state.films);
  else go(state, { film: "" });
}

function isSameSearch(...states) {
  const [a, b] = states.map((state) => addressOf({ ...state, view: "", pages: "", film: "" }));
  return a === b;
}

function arrive() {
  const shared = new URLSearchParams(location.search).has("film");
  if (!history.state?.search) history.replaceState({ search: randomId(), films: 0, shared }, "");
  endTyping();
  changed();
}

history.scrollRestoration = "manual"; // the browser would try before the list is there
addEventListener("popstate", arrive);
arrive();
