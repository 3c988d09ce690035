// A search: its toolbar, facets and results. While it waits or fails, the last list stays.

import { html, useLayoutEffect, useState } from "../preact.js";
import { access, prompt } from "../server/api.js";
import { useLookedAt } from "../server/click-log.js";
import { loadExamples } from "../server/examples.js";
import { useRemote } from "../server/remote.js";
import { loadResults, requestOf } from "../server/results.js";
import { useRules } from "../server/rules.js";
import { MAX_PAGES, sizeOf } from "../state/address.js";
import { go, isTyping, searchId } from "../state/history.js";
import { searchOf } from "../state/searches.js";
import { figure, language, languageOf, say } from "../words/say.js";
import { Card } from "./card.js";
import { Asked, Curated } from "./chips.js";
import { Comparison } from "./compare.js";
import { Icon, Link } from "./controls.js";
import { Facets } from "./facets.js";
import { Notice, NothingFound, Problem, sentenceFor } from "./notices.js";

const TYPING_MS = 80;
const MAX_TOTAL = 10_000;

export function Search({ state, catalogue }) {
  const id = searchId();
  const [unfolded, setUnfolded] = useState(false); // the facets, on a narrow screen
  const rules = useRules(state.q, () => void (searchOf(id).fixed = []));
  const remote = useRemote(
    [id, requestOf(state), state.view, rules.revision],
    (signal) => loadResults(id, state, catalogue, signal),
    isTyping() ? TYPING_MS : 0,
  );
  const results = remote.data;
  const isStale = remote.waiting || Boolean(remote.error);
  const shown = results?.state ?? state;
  useLookedAt(results, !isStale && !state.view && !state.film && !prompt.value);
  useScrollOf(results?.id);

  return html`
    ${remote.waiting && html`<div class="progress" role="progressbar" aria-label=${say("waiting")} />`}
    ${!shown.q && !shown.view && !shown.filters.length && html`<${Welcome} state=${state} />`}
    <div class="browse">
      <div class="toolbar">
        <button class="skip-link" onClick=${() => document.getElementById("answer").focus()}>${say("toResults")}</button>
        <${Views} state=${state} />
        <p id="status" role="status">${results ? html`<${Status} ...${results} />` : remote.waiting && say("waiting")}</p>
        <button class="unfold" aria-expanded=${unfolded} aria-controls="filters" onClick=${() => setUnfolded(!unfolded)}>
          <${Icon} name="filters" />${say("filters")}
        </button>
        ${!state.view && html`
          <select aria-label=${say("sort")} value=${state.sort} onChange=${({ target }) => go(state, { sort: target.value })}>
            ${["", ...catalogue.sorts].map((sort) => html`<option value=${sort}>${say(`sort ${sort}`)}</option>`)}
          </select>`}
      </div>
      <${Facets} state=${state} catalogue=${catalogue} counts=${results?.facets} unfolded=${unfolded} />
      <section id="answer" tabindex="-1" aria-labelledby="answer-title" aria-busy=${remote.waiting}>
        <h1 id="answer-title" class="unseen">${say("results")}</h1>
        <${Problem} remote=${remote} kind="floating" />
        ${rules.error && html`<${Notice} role="alert" kind="problem" text=${say("notSaved", sentenceFor(rules.error))} />`}
        ${results?.user_known === false && html`<${Notice} text=${say("unknownUser", results.request.user)} />`}
        <${Asked} state=${state} understood=${results?.understood} />
        <${Curated} rules=${rules} />
        ${results && html`<${Films} state=${state} results=${results} rules=${rules} isStale=${isStale} />`}
      </section>
    </div>`;
}

function Films({ state, results, rules, isStale }) {
  const { hits, stages, total } = results;
  const pages = Number(results.state.pages || 1);
  const hasMore = Math.max(total, ...(stages || []).map((stage) => stage.total)) > sizeOf(results.state);

  // The keyboard goes on from the first new film.
  const [resumeAt, setResumeAt] = useState(null);
  useLayoutEffect(() => {
    if (resumeAt?.id === results.id) document.querySelectorAll("#results .title")[resumeAt.place]?.focus({ preventScroll: true });
    setResumeAt(null);
  }, [results]);
  function more() {
    if (results.id !== searchId()) return;
    setResumeAt({ id: results.id, place: hits.length });
    go(state, { pages: String(pages + 1) }, { replace: true });
  }

  if (!stages && !hits.length) return html`<${NothingFound} state=${state} results=${results} />`;
  return html`
    ${stages ? html`<${Comparison} state=${state} stages=${stages} />` : html`
      <ol id="results" class="grid ${isStale ? "stale" : ""}">
        ${hits.map((film) => html`<${Card} key=${film.id} film=${film} state=${state} results=${results} rules=${rules} />`)}
      </ol>`}
    ${hasMore && (pages < MAX_PAGES
      ? html`<button id="more" onClick=${more}>${say("more")}</button>`
      : html`<${Notice} text=${say("enough")} />`)}`;
}

export function Views({ state }) {
  const views = ["", "compare", ...(access.value.admin ? ["insights"] : [])];
  return html`
    <div class="switch" role="group" aria-label=${say("view")}>
      ${views.map((view) => html`
        <button aria-pressed=${view === state.view} onClick=${() => go(state, { view })}>${say(view || "results")}</button>`)}
    </div>`;
}

const Status = ({ total, corrected }) => html`
  ${corrected && html`${say("corrected")} <strong lang=${languageOf(corrected)}>${corrected}</strong> · `}
  ${total === 1 ? say("oneFilm") : say("films", figure(total) + (total >= MAX_TOTAL ? "+" : ""))}`;

function Welcome({ state }) {
  const examples = useRemote([language.value], loadExamples).data ?? [];
  return html`
    <section class="welcome" aria-labelledby="welcome">
      <h2 id="welcome">${say("welcome")}</h2>
      <p>${say("welcomeHint")}</p>
      <div class="chips examples" role="group" aria-label=${say("examples")}>
        ${examples.map((q) => html`
          <${Link} class="chip" state=${state} to=${{ q, filters: [] }} lang=${languageOf(q)}><${Icon} name="search" /><span>${q}</span><//>`)}
      </div>
    </section>`;
}

/** Each search has its own place on the page, and a new one starts at the top, or at the facet in use. */
function useScrollOf(id) {
  useLayoutEffect(() => {
    if (!id) return;
    const search = searchOf(id);
    const note = () => (search.scroll = scrollY);
    scrollTo(0, search.scroll);
    if (!search.scroll && document.activeElement.closest("#filters")) document.activeElement.scrollIntoView({ block: "nearest" });
    addEventListener("scroll", note);
    return () => removeEventListener("scroll", note);
  }, [id]);
}
