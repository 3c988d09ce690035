// Tells the server what was seen and chosen. The ranker learns from this, so it says only what happened.
// A search has one id for as long as its history entry lives, and the last event with an id stands.

import { useEffect } from "../preact.js";
import { fixDownTo, searches, searchOf } from "../state/searches.js";
import { observed, randomId } from "../state/store.js";
import { toggleVerdict, verdictOn } from "../state/taste.js";
import { access, call, isTransient } from "./api.js";
import { RETRY_MS } from "./remote.js";

const LOOKED_AT_MS = 1500; // a list that the next keystroke replaces was never read
const IN_SIGHT_PX = 100; // of a card's top

const visitor = observed(null, "localStorage", "visitor");
const unsent = new Map(); // by search id
let sending = false;
let serverLogs = true;

/** Log the list once it has stood still in view, and again when more of it has. */
export function useLookedAt(results, isInView) {
  useEffect(() => {
    if (!isInView) return;
    let timer;
    const listening = new AbortController();
    function wait() {
      clearTimeout(timer);
      if (!document.hidden) timer = setTimeout(() => look(results), LOOKED_AT_MS);
    }
    for (const name of ["scroll", "resize", "visibilitychange", "click"]) addEventListener(name, wait, { signal: listening.signal });
    wait();
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, [results, isInView]);
}

/** The film was "opened" or "liked" in this list. */
export function choose(results, film, how) {
  const search = searchOf(results.id);
  fixDownTo(results, film);
  search[how] = [...new Set([...search[how], film.id])];
  log(results, Math.max(filmsInSight(), search.fixed.length, search.shown.length));
}

/** Like, skip or take back. A like that is gone leaves every event that had it. */
export function judge(user, film, verdict, results) {
  toggleVerdict(user, film, verdict);
  if (results) fixDownTo(results, film);
  if (results && verdictOn(user, film.id) === "like") choose(results, film, "liked");
  for (const search of searches.values()) {
    if (!search.logged || (search.logged.user ?? "") !== user || verdictOn(user, film.id) === "like") continue;
    search.liked = search.liked.filter((id) => id !== film.id);
    post(search, search.logged);
  }
}

function look(results) {
  const [search, seen] = [searchOf(results.id), filmsInSight()];
  if (seen > search.shown.length || (!results.hits.length && !search.logged)) log(results, seen);
}

function filmsInSight() {
  const cards = [...document.querySelectorAll("#results > li")];
  return cards.findLastIndex((card) => card.getBoundingClientRect().top + IN_SIGHT_PX < innerHeight) + 1;
}

function log({ id, hits, request: { query, user, filter, sort, literal, unseen } }, seen) {
  // These are not the ranker's answer to a query, and an admin who checks a rule is not its audience.
  if (sort || literal || unseen || !(query.trim() || filter) || access.value.admin) return;
  const search = searchOf(id);
  search.shown = hits.slice(0, seen).map((hit) => hit.id);
  post(search, { search_id: id, query, user, visitor: user ? undefined : (visitor.value ??= randomId()), filters: filter && { filter } });
}

function post(search, about) {
  const { shown, opened, liked } = search;
  const event = { ...about, shown, clicked: shown.filter((id) => opened.includes(id) || liked.includes(id)) };
  if (!serverLogs || JSON.stringify(event) === JSON.stringify(search.logged)) return;
  unsent.set(event.search_id, (search.logged = event));
  if (!sending) sendInOrder();
}

const send = (event) => call("events", { body: event, keepalive: true });

async function sendInOrder() {
  sending = true;
  while (unsent.size) {
    const [[id, event]] = unsent;
    const error = await send(event).catch((error) => error);
    if (error?.status === 404) serverLogs = false;
    if (error && isTransient(error)) await new Promise((resume) => setTimeout(resume, RETRY_MS));
    else if (unsent.get(id) === event) unsent.delete(id);
  }
  sending = false;
}

addEventListener("pagehide", () => unsent.forEach((event) => send(event).catch(() => {})));
