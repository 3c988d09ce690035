// The search page: every change of state asks the server, and the latest answer is drawn.

import { call, latestOnly } from "./api.js";
import { drawComparison, MODES } from "./compare.js";
import { byId, h, languageOf, redraw } from "./dom.js";
import * as events from "./events.js";
import { card } from "./film.js";
import { drawChips, drawFilters } from "./filters.js";
import { onKey } from "./keys.js";
import { openFilm } from "./sheet.js";
import { follow, request, startOver, state, update } from "./state.js";
import { count, say, switchLanguage, translatePage } from "./words.js";

const PAGE = 12;
const COMPARED = 8;
const MAX_TOTAL = 10000;
const RETRY_MS = 3000;

const [query, results] = [byId("query"), byId("results")];
let listed = []; // the hits in `results`
let composing = false;
let retry;

const search = latestOnly(ask, show, showProblem);

async function ask(signal, earlier = []) {
  clearTimeout(retry);
  byId("more").onclick = null; // the next page of a list that is about to be replaced belongs to neither
  const asked = request();
  const post = (more) => call("search", { body: { ...asked, ...more }, signal });
  if (state.view === "compare") {
    const stages = await Promise.all(MODES.map((mode) => post({ mode, k: COMPARED, explain: true, facets: mode === "ranked" })));
    return { answer: stages.at(-1), stages };
  }
  const page = { k: PAGE, offset: earlier.length, sort: state.sort || null };
  const answer = await post({ ...page, facets: true, details: true, highlight: true });
  const instead = answer.total ? null : await call(`suggest?${new URLSearchParams({ q: asked.query })}`, { signal });
  return { answer, asked, earlier, instead };
}

function show({ answer, stages, asked, earlier, instead }) {
  listed = stages ? [] : [...earlier, ...answer.hits];
  drawResults();
  if (stages) drawComparison(stages, openFilm);
  drawFilters(answer.facets ?? { genres: {}, decades: {} });
  drawStatus(answer);
  drawSuggestions(instead?.hits ?? []);
  reveal({ results: !stages, compare: stages, empty: !stages && !listed.length, more: !stages && listed.length < answer.total });
  byId("more").onclick = () => search(listed);
  if (earlier?.length) {
    events.extended(listed);
    results.children[earlier.length]?.querySelector(".title").focus({ preventScroll: true });
  } else {
    events.shown(state.sort ? null : listed, asked);
  }
}

function showProblem(error) {
  const again = h("button", { type: "button", "data-key": "retry", onclick: () => search() }, say("retry"));
  redraw(byId("problem"), [h("p", {}, error.message), again]);
  byId("status").replaceChildren();
  reveal({ problem: true });
  events.shown(null);
  if (!(error.status < 500)) retry = setTimeout(search, RETRY_MS);
}

function reveal(parts) {
  for (const id of ["results", "compare", "empty", "more", "problem"]) byId(id).hidden = !parts[id];
}

/** Films that stay in the list slide to their new places, so that a re-ranking can be seen. */
function drawResults() {
  const before = new Map([...results.children].map((item) => [item.dataset.id, [item.offsetLeft, item.offsetTop]]));
  redraw(results, listed.map((hit) => card(hit, openFilm)));
  if (document.activeElement === query || matchMedia("(prefers-reduced-motion)").matches) return;
  for (const item of results.children) {
    const [left, top] = before.get(item.dataset.id) ?? [];
    const from = top == null ? { opacity: 0 } : { translate: `${left - item.offsetLeft}px ${top - item.offsetTop}px` };
    item.animate([{ ...from, offset: 0 }], { duration: 260, easing: "ease-out" });
  }
}

/** A word that is half typed may match nothing yet, though titles begin with it. */
function drawSuggestions(hits) {
  byId("hint").textContent = say(hits.length ? "suggested" : "nothingHint");
  redraw(byId("suggestions"), hits.map(({ id, title }) => h("li", {},
    h("button.chip", { type: "button", lang: languageOf(title), "data-key": `try ${id}`, onclick: () => startOver({ q: title }) },
      h("span", {}, title)))));
}

function drawStatus({ total, took_ms, corrected }) {
  const films = total === 1 ? say("oneFilm") : say("films", count(total) + (total >= MAX_TOTAL ? "+" : ""));
  redraw(byId("status"), [
    corrected ? [`${say("corrected")} `, h("strong", { lang: languageOf(corrected) }, corrected), " · "] : null,
    `${films} · ${took_ms.toFixed(1)} ms`,
  ]);
}

function refresh() {
  if (!composing && query.value !== state.q) query.value = state.q;
  if (byId("user").value !== state.user) byId("user").value = state.user;
  byId("sort").value = state.sort;
  byId("sort").hidden = state.view === "compare";
  for (const button of document.querySelectorAll("[data-view]")) button.ariaPressed = button.dataset.view === state.view;
  document.title = state.q ? `${state.q} · hybrid` : "hybrid";
  drawChips();
  search();
}

function typed() {
  if (composing || query.value === state.q) return;
  scrollTo(0, 0);
  update({ q: query.value });
}

query.oninput = typed;
// Half-composed pinyin is not a query yet. But Android's keyboards compose every word, English too.
query.addEventListener("compositionstart", () => (composing = !navigator.userAgent.includes("Android")));
query.addEventListener("compositionend", () => {
  composing = false;
  typed();
});
byId("user").oninput = ({ target }) => update({ user: target.value });
byId("sort").onchange = ({ target }) => update({ sort: target.value });
byId("show-filters").onclick = ({ target }) => (target.ariaExpanded = target.ariaExpanded !== "true");
byId("language").onclick = () => {
  switchLanguage();
  translatePage();
  refresh();
};
for (const button of document.querySelectorAll("[data-view]")) button.onclick = () => update({ view: button.dataset.view });
document.onkeydown = onKey;

translatePage();
follow(refresh);
call("users").then(
  ({ users }) => byId("users").append(...users.map((user) => h("option", { value: user }))),
  () => {}, // the picker still takes any id that is typed, and the search shows what is wrong
);
