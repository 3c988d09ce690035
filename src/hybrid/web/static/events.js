// Tell the server what was shown and clicked, for the next `hybrid index --clicks`.

import { call } from "./api.js";

const LOOKED_AT_MS = 1500; // a list that the next keystroke replaces was never read
const MOST_SHOWN = 1000;

let list = null;
let timer;

/** These films are now on the page. Null stands for a list that says nothing about the ranking. */
export function shown(hits, request) {
  clearTimeout(timer);
  list = null;
  if (!hits?.length) return;
  const name = crypto.getRandomValues(new Uint32Array(4)).reduce((text, part) => text + part.toString(36), "");
  list = { search_id: name, query: request.query, user: request.user, shown: [], clicked: [] };
  extended(hits);
  timer = setTimeout(report, LOOKED_AT_MS);
}

export function extended(hits) {
  if (list) list.shown = hits.slice(0, MOST_SHOWN).map(({ id }) => id);
}

export function clicked(id) {
  if (!list?.shown.includes(id) || list.clicked.includes(id)) return;
  list.clicked.push(id);
  report();
}

function report() {
  clearTimeout(timer);
  call("events", { body: list, keepalive: true }).catch((error) => console.warn("Not logged:", error.message));
}
