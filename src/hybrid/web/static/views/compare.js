// One request in each mode, side by side, with the parts of every score.

import { html, useState } from "../preact.js";
import { MODES } from "../server/results.js";
import { reasonName } from "../words/reasons.js";
import { languageOf, say } from "../words/say.js";
import { Link } from "./controls.js";

const NAMED = 2; // parts that are named without unfolding the rest
const GOLDEN_ANGLE = 137.5;
const hues = new Map(); // a part keeps its colour, and those met one after another are far apart

export function Comparison({ state, stages }) {
  const [lit, light] = useState(null); // one film, in every column
  return html`
    <div class="compare">
      ${stages.map(({ hits }, column) => {
        const mode = MODES[column];
        // Modes score on different scales, so in each column the longest line fills the width.
        const longest = Math.max(...hits.map((hit) => partsOf(hit).reduce((sum, { value }) => sum + Math.abs(value), 0)));
        return html`
          <section class="stage" data-mode=${mode}>
            <header><h2>${say(mode)}</h2><p>${say(`${mode}Hint`)}</p></header>
            ${!hits.length && html`<p class="caption">${say("nothing")}</p>`}
            <ol>
              ${hits.map((film) => html`
                <li key=${film.id} data-id=${film.id} class=${film.id === lit ? "lit" : ""}
                  onPointerEnter=${() => light(film.id)} onPointerLeave=${() => light(null)} onFocusIn=${() => light(film.id)}>
                  <${Link} state=${state} to=${{ film: film.id }} lang=${languageOf(film.title)}>${film.title} <small>${film.year}</small><//>
                  <${Score} film=${film} longest=${longest || 1} />
                </li>`)}
            </ol>
          </section>`;
      })}
    </div>`;
}

function Score({ film, longest }) {
  const parts = partsOf(film);
  const label = ({ name }) => html`<span class="label" style=${{ "--hue": hueOf(name) }}>${reasonName(name)}</span>`;
  return parts.length > 0 && html`
    <details>
      <summary>
        <span class="track">
          ${parts.map(({ name, value }) => html`
            <span class="fill ${value < 0 ? "against" : ""}" style=${{ "--hue": hueOf(name), width: `${(100 * Math.abs(value)) / longest}%` }} />`)}
        </span>
        ${parts.slice(0, NAMED).map(label)}
      </summary>
      <dl>
        ${parts.map((part) => html`<dt>${label(part)}</dt><dd>${rounded(part.value)}</dd>`)}
        <dt>${say("score")}</dt><dd>${rounded(film.score)}</dd>
      </dl>
    </details>`;
}

const partsOf = ({ explanation = [] }) => explanation.toSorted((a, b) => b.value - a.value);
const rounded = (value) => value.toFixed(Math.abs(value) < 0.1 ? 3 : 2).replace(/^-(?=0\.0+$)/, "");

function hueOf(name) {
  if (!hues.has(name)) hues.set(name, (75 + hues.size * GOLDEN_ANGLE) % 360);
  return hues.get(name);
}
