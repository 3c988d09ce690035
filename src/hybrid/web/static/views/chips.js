// What narrows the search, as chips: what was read out of its text, and the filters that were chosen.

import { html } from "../preact.js";
import { go } from "../state/history.js";
import { columnName, say, valueName } from "../words/say.js";
import { Chip } from "./controls.js";

const LEADING = /^(?:[\s,;，、；]|(?:and|but|or|with)\b|但是?|而且|的)+/i;
const TRAILING = /(?:[\s,;，、；]|\b(?:and|but|or|with)|但是?|而且)+$/i;

export function Asked({ state, understood = [] }) {
  const relaxed = understood.filter((each) => each.relaxed).map(({ text }) => say("quoted", text));
  return html`
    <div class="chips asked" role="group" aria-label=${say("asked")}>
      ${understood.map(({ text, relaxed }) => html`
        <${Chip} key=${text} text=${text} kind=${relaxed ? "understood relaxed" : "understood"}
          remove=${() => go(state, { q: without(state.q, text) })} />`)}
      ${state.filters.map((filter) => html`
        <${Chip} key=${JSON.stringify(filter)} text=${nameOf(filter)}
          remove=${() => go(state, { filters: state.filters.filter((other) => other !== filter) })} />`)}
      ${state.unseen && html`<${Chip} key="unseen" text=${say("unseen")} remove=${() => go(state, { unseen: "" })} />`}
      ${(understood.length > 0 || state.literal) && html`
        <button key="literal" class="link" onClick=${() => go(state, { literal: state.literal ? "" : "1" })}>
          ${say(state.literal ? "notLiteral" : "literal")}
        </button>`}
    </div>
    ${relaxed.length > 0 && html`<p class="notice" role="status">${say("relaxed", relaxed.join(", "))}</p>`}`;
}

export const Curated = ({ rules }) => rules.hidden.length > 0 && html`
  <div class="chips" role="group" aria-label=${say("hiddenHere")}>
    <span class="caption">${say("hiddenHere")}</span>
    ${rules.hidden.map(({ id, title }) => html`<${Chip} key=${id} text=${title} icon="hide" remove=${() => rules.toggle("hide", id)} />`)}
  </div>`;

function nameOf({ test, column, value }) {
  if (test !== "where") return `${columnName(column)} ${test === "min" ? "≥" : "≤"} ${value}`;
  const name = valueName(column, value);
  return ["genres", "decades", "person"].includes(column) ? name : `${columnName(column)}: ${name}`;
}

/** The query less this text, and less the "and" or comma that joined it. */
function without(query, text) {
  const alone = new RegExp(`(?<![a-z\\d])${text.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`)}(?![a-z\\d])`, "u");
  const at = alone.exec(query)?.index ?? query.indexOf(text);
  if (at < 0) return query;
  const [before, after] = [query.slice(0, at).replace(TRAILING, ""), query.slice(at + text.length)];
  return (before ? before + after.replace(/^(?=[a-z\d])/i, " ") : after.replace(LEADING, "")).trim();
}
