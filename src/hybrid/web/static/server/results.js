// From the state to the list of films, its facets and, in the comparison, each mode's list.

import { isRange, sizeOf } from "../state/address.js";
import { searchOf } from "../state/searches.js";
import { userOf, verdictsOf } from "../state/taste.js";
import { call, search } from "./api.js";
import { kqlOf } from "./kql.js";

export const MODES = ["bm25", "knn", "fused", "ranked"];
const VERDICTS_SENT = 50; // the latest likes, and as many skips
const LONGEST_PREFIX = 100;
const CARD = { details: true, highlight: true };

export function requestOf(state) {
  const user = userOf(state);
  const latest = (wanted) => verdictsOf(user).filter(({ verdict }) => verdict === wanted).map(({ id }) => id).slice(-VERDICTS_SENT);
  return {
    query: state.q,
    filter: kqlOf(state.filters),
    literal: Boolean(state.literal),
    sort: (state.view !== "compare" && state.sort) || undefined,
    user: user || undefined,
    unseen: Boolean(state.unseen),
    recent: latest("like"),
    skipped: latest("skip"),
    k: sizeOf(state),
  };
}

/** The server's response, with the `id` of its search and the `state` and `request` that it answers. */
export async function loadResults(id, state, catalogue, signal) {
  const request = requestOf(state);
  const ask = (changes) => search({ ...request, ...changes }, signal);
  const facets = catalogue.facets.filter(({ type }) => !isRange(type)).map(({ column }) => column);
  const compared = state.view === "compare";

  // A facet with a chosen value is counted without its own filter, so that its other values stay in view.
  const chosen = facets.filter((column) => state.filters.some((filter) => filter.column === column));
  const without = (column) => kqlOf(state.filters.filter((filter) => filter.column !== column));
  const [answer, widened, others] = await Promise.all([
    ask({ facets, ...(compared ? { explain: true } : CARD) }),
    Promise.all(chosen.map((column) => ask({ k: 0, facets: [column], filter: without(column) }))),
    compared && Promise.all(MODES.slice(0, -1).map((mode) => ask({ mode, explain: true }))),
  ]);
  const wantsTitles = !answer.total && !request.filter && state.q.trim() && state.q.length <= LONGEST_PREFIX;
  return {
    ...answer,
    id,
    state,
    request,
    hits: compared ? answer.hits : await keepingPlaces(searchOf(id).fixed, answer.hits, request, ask),
    stages: compared && [...others, answer],
    facets: Object.assign({}, answer.facets, ...widened.map((each) => each.facets)),
    suggested: wantsTitles ? (await call(`suggest?${new URLSearchParams({ q: state.q.toWellFormed() })}`, { signal })).hits : [],
  };
}

/** A like or a skip re-ranks only what comes after it, so nothing moves from under the reader. */
async function keepingPlaces(fixed, hits, { k }, ask) {
  const ids = fixed.filter((id) => !hits.some((hit) => hit.id === id));
  const fallen = ids.length ? (await ask({ ids, k: ids.length, sort: undefined, unseen: false, ...CARD })).hits : [];
  const byId = new Map([...hits, ...fallen].map((hit) => [hit.id, hit]));
  return [...new Set([...fixed, ...hits.map((hit) => hit.id)])].flatMap((id) => byId.get(id) ?? []).slice(0, k);
}
