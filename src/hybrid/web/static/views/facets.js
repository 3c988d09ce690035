// The catalogue's columns as filters, and the user's likes and skips.

import { html, useState } from "../preact.js";
import { judge } from "../server/click-log.js";
import { isRange, sameFilter } from "../state/address.js";
import { go, type } from "../state/history.js";
import { userOf, verdictsOf } from "../state/taste.js";
import { columnName, figure, languageOf, say, valueName } from "../words/say.js";
import { Chip } from "./controls.js";

const OPEN_FACETS = 5;
const FIRST_VALUES = 6;

export function Facets({ state, catalogue, counts = {}, unfolded }) {
  const user = userOf(state);
  const verdicts = verdictsOf(user);
  return html`
    <aside id="filters" class=${unfolded ? "unfolded" : ""} aria-label=${say("filters")}>
      ${catalogue.facets.map((facet, place) => html`
        <${Facet} key=${facet.column} ...${facet} state=${state} counts=${counts[facet.column]} first=${place < OPEN_FACETS} />`)}
      <label class="option">
        <input type="checkbox" checked=${Boolean(state.unseen)} onChange=${({ target }) => go(state, { unseen: target.checked ? "1" : "" })} />
        <span>${say("unseen")}</span>
      </label>
      ${verdicts.length > 0 && html`
        <div class="chips taste" role="group" aria-label=${say("taste")}>
          <span class="caption">${say("taste")}</span>
          ${verdicts.map((film) => html`
            <${Chip} key=${film.id} text=${film.title} icon=${film.verdict} kind=${film.verdict} remove=${() => judge(user, film, film.verdict)} />`)}
        </div>`}
    </aside>`;
}

function Facet(facet) {
  const { column, state, first } = facet;
  const [open] = useState(first || state.filters.some((filter) => filter.column === column));
  return html`
    <details class="facet" open=${open}>
      <summary>${columnName(column)}</summary>
      <div role="group" aria-label=${columnName(column)}><${isRange(facet.type) ? Range : Values} ...${facet} /></div>
    </details>`;
}

function Values({ column, state, counts = {} }) {
  const [all, setAll] = useState(false);
  // The server matches a value in any case, and a genre in either language.
  const same = (a, b) => valueName(column, a).toLowerCase() === valueName(column, b).toLowerCase();
  const own = state.filters.filter((filter) => filter.column === column);
  const filterFor = (value) => own.find((filter) => same(filter.value, value));
  const unmatched = own.filter(({ value }) => !Object.keys(counts).some((counted) => same(counted, value)));
  const values = [...Object.entries(counts), ...unmatched.map(({ value }) => [value, 0])]
    .sort(([a, ofA], [b, ofB]) => (column === "decades" ? b - a : ofB - ofA || a.localeCompare(b)));

  function toggle(value) {
    const chosen = filterFor(value);
    go(state, { filters: chosen ? state.filters.filter((other) => other !== chosen) : [...state.filters, { test: "where", column, value }] });
  }
  return html`
    ${values.filter(([value], place) => all || place < FIRST_VALUES || filterFor(value)).map(([value, films]) => html`
      <label key=${value} class="option">
        <input type="checkbox" checked=${Boolean(filterFor(value))} onChange=${() => toggle(value)} />
        <span lang=${languageOf(value)}>${valueName(column, value)}</span> <small>${figure(films)}</small>
      </label>`)}
    ${values.length > FIRST_VALUES && html`
      <button key="all" class="link" onClick=${() => setAll(!all)}>${all ? say("showFewer") : say("showAll", values.length)}</button>`}`;
}

/** A bound applies as it is typed, so nothing is left to happen when the focus goes. */
function Range({ column, type: kind, values, state }) {
  const bound = (test) => {
    const isThis = (filter) => sameFilter(filter, { test, column });
    function onInput({ target: { value } }) {
      const others = state.filters.filter((filter) => !isThis(filter));
      type(state, { filters: value ? [...others, { test, column, value }] : others }, `${test} ${column}`, value);
    }
    const limits = kind === "date" ? { max: "9999-12-31" } : { step: "any", placeholder: Math.round(values[test] * 10) / 10 };
    return html`
      <input type=${kind} ...${limits} aria-label=${say(test, columnName(column))}
        value=${state.filters.find(isThis)?.value ?? ""} onInput=${onInput} />`;
  };
  return html`<div class="range ${kind}">${bound("min")}<span aria-hidden="true">–</span>${bound("max")}</div>`;
}
