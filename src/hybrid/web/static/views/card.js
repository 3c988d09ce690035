// One film in the list of results.

import { html } from "../preact.js";
import { choose, judge } from "../server/click-log.js";
import { userOf, verdictOn } from "../state/taste.js";
import { duration, figure, languageOf, say } from "../words/say.js";
import { IconButton, Link } from "./controls.js";
import { Poster } from "./poster.js";

export function Card({ film, state, results, rules }) {
  const user = userOf(results.state);
  const verdict = verdictOn(user, film.id);
  const { plot = "", tags = [] } = film.details ?? {};
  const button = (name, pressed, onClick) => html`
    <${IconButton} icon=${name} label="${say(name)}: ${film.title}" title=${say(name)} aria-pressed=${pressed} onClick=${onClick} />`;
  function hide({ currentTarget }) {
    const card = currentTarget.closest("li");
    (card.nextElementSibling ?? card.previousElementSibling)?.querySelector(".title").focus({ preventScroll: true });
    rules.toggle("hide", film.id);
  }
  return html`
    <li class="card ${verdict === "skip" ? "skipped" : ""}" data-id=${film.id}>
      <${Poster} film=${film} />
      <h2 lang=${languageOf(film.title)}>
        <${Link} class="title" state=${state} to=${{ film: film.id }} onFollow=${() => choose(results, film, "opened")}>
          ${marked(film.title, film.highlights?.title)}
        <//>
      </h2>
      <${Facts} film=${film} />
      <p class="plot" lang=${languageOf(plot)}>${plot ? excerpt(plot, film.highlights?.plot) : [...film.genres, ...tags].slice(0, 8).join(", ")}</p>
      <div class="actions">
        ${["like", "skip"].map((name) => button(name, verdict === name, () => judge(user, film, name, results)))}
        ${rules.isOn && button("pin", rules.pinned.includes(film.id), () => rules.toggle("pin", film.id))}
        ${rules.isOn && button("hide", undefined, hide)}
      </div>
    </li>`;
}

export const Facts = ({ film: { rating, votes, year, runtime, certificate, kind } }) => html`
  <p class="facts">
    ${rating > 0 && html`<span class="rating" title=${votes && say("votes", figure(votes))}>★${(Math.round(rating * 10) / 10).toFixed(1)}</span>`}
    ${[year, runtime && duration(runtime), kind === "series" && say("series")].map((fact) => Boolean(fact) && html`<span>${fact}</span>`)}
    ${certificate && html`<span class="certificate">${certificate}</span>`}
  </p>`;

/** The text from code point `from` on, with spans marked. The server counts code points, not UTF-16 units. */
function marked(text, spans = [], from = 0) {
  const points = [...text];
  const pieces = [];
  let at = from;
  for (const [start, end] of spans) {
    if (start < at) continue;
    pieces.push(points.slice(at, start).join(""), html`<mark>${points.slice(start, end).join("")}</mark>`);
    at = end;
  }
  return [...pieces, points.slice(at).join("")];
}

/** Only three lines are seen, so begin shortly before the first match if it would fall outside them. */
function excerpt(plot, spans = []) {
  const inSight = languageOf(plot) ? 26 : 56;
  const first = spans[0]?.[0] ?? 0;
  if (first < inSight) return marked(plot, spans);
  const from = first - inSight / 2;
  return ["…", marked(plot, spans, from + [...plot].slice(from, first).indexOf(" ") + 1)];
}
