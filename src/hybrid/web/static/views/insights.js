// What the click log says, for the admin. Each query leads to its results, where films can be pinned or hidden.

import { html } from "../preact.js";
import { access, askForKey, call } from "../server/api.js";
import { useRemote } from "../server/remote.js";
import { BLANK } from "../state/address.js";
import { figure, languageOf, say } from "../words/say.js";
import { Link } from "./controls.js";
import { Notice, Problem } from "./notices.js";
import { Views } from "./search.js";

const percent = (share, options) => (share == null ? "–" : figure(share, { style: "percent", maximumFractionDigits: 1, ...options }));
const signed = (share) => percent(share, { signDisplay: "exceptZero" });
const span = (interval, write) => (interval ? ` (${interval.map((end) => write(end)).join(" – ")})` : "");
const MEASURES = {
  searches: ({ searches }) => figure(searches),
  clickThrough: ({ click_through, interval }) => percent(click_through) + span(interval, percent),
  clickPosition: ({ mean_click_position: place }) => (place == null ? "–" : figure(place, { maximumFractionDigits: 1 })),
  difference: ({ difference, difference_interval }) => signed(difference) + span(difference_interval, signed),
};
const USAGE = ["searches", "clickThrough", "clickPosition"];

export function Insights({ state }) {
  const { admin } = access.value;
  const remote = useRemote([admin], (signal) => admin && call("insights", { signal }));
  const insights = admin && remote.data;
  const query = ({ query: q }) => html`<${Link} state=${state} to=${{ ...BLANK, q }} lang=${languageOf(q)}>${q}<//>`;
  return html`
    <div class="toolbar"><${Views} state=${state} /><h1 class="unseen">${say("insights")}</h1></div>
    ${!admin && html`<${Notice} text=${say("adminNeeded")} action=${say("enterKey")} act=${() => askForKey("admin")} />`}
    <${Problem} remote=${remote} />
    ${admin && remote.waiting && html`<p class="loading" role="status">${say("waiting")}</p>`}
    ${insights && html`
      <dl class="totals">${USAGE.map((name) => html`<div><dt>${say(name)}</dt><dd>${MEASURES[name](insights)}</dd></div>`)}</dl>
      <div class="tables">
        <${Table} title="topQueries" rows=${insights.top_queries} head=${query} measures=${USAGE} />
        <${Table} title="noResult" rows=${insights.no_result} head=${query} measures=${["searches"]} />
        <${Table} title="noClick" rows=${insights.no_click} head=${query} measures=${["searches"]} />
        ${insights.variants.length > 0 && html`
          <${Table} title="variants" first="variant" rows=${insights.variants} head=${(row) => row.variant}
            measures=${["searches", "clickThrough", "difference"]} />`}
      </div>`}`;
}

const Table = ({ title, first = "query", rows, head, measures }) => html`
  <section class=${title} aria-labelledby=${title}>
    <h2 id=${title}>${say(title)}</h2>
    ${rows.length ? html`
      <table>
        <thead><tr>${[first, ...measures].map((name) => html`<th scope="col">${say(name)}</th>`)}</tr></thead>
        <tbody>
          ${rows.map((row) => html`<tr><th scope="row">${head(row)}</th>${measures.map((name) => html`<td>${MEASURES[name](row)}</td>`)}</tr>`)}
        </tbody>
      </table>` : html`<p class="caption">${say("noneYet")}</p>`}
  </section>`;
