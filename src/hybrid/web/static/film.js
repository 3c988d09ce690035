// A film's poster, facts and buttons, and the card that they make in the list of results.

import { h, icon, languageOf, marked } from "./dom.js";
import { clicked } from "./events.js";
import { isIn, toggleTaste } from "./state.js";
import { count, say } from "./words.js";

const MOTIFS = 6;

/** Catalogues come without pictures, so each film gets a cover of its own, the same every time. */
export function poster({ id, title, year }) {
  const seed = hash(`${title}/${id}`);
  return h("span.poster", {
    "aria-hidden": "true",
    lang: languageOf(title),
    "data-title": title,
    "data-year": year,
    "data-motif": (seed >>> 9) % MOTIFS,
    "--hue": 165 + (seed % 240), // from teal to rust; the rest of the wheel turns muddy when dark
    "--glow": 25 + ((seed >>> 13) % 70),
    "--x": `${25 + ((seed >>> 19) % 50)}%`,
  });
}

function hash(text) {
  let value = 2166136261;
  for (const point of text) value = Math.imul(value ^ point.codePointAt(0), 16777619);
  return (value ^ (value >>> 15)) >>> 0;
}

export function facts({ year, rating, votes, genres = [] }) {
  return h("p.facts", {},
    rating ? h("span.rating", { title: votes && say("votes", count(votes)) }, `★ ${rating.toFixed(1)}`) : null,
    year ? h("span", {}, year) : null,
    genres.length ? h("span.genres", { lang: languageOf(genres.join()) }, genres.join(", ")) : null);
}

export function tasteButtons(film, after) {
  return [["like", "recent"], ["skip", "skipped"]].map(([name, list]) =>
    h(`button.quiet.${name}`, {
      type: "button",
      "data-key": `${name} ${film.id}`,
      "aria-label": `${say(name)}: ${film.title}`,
      "aria-pressed": isIn(list, film),
      onclick() {
        if (name === "like" && !isIn(list, film)) clicked(film.id);
        toggleTaste(list, film);
        after?.();
      },
    }, icon(name), say(name)));
}

export function card(hit, open) {
  const { directors = [], actors = [], plot = "", tags = [] } = hit.details ?? {};
  const people = [...new Set([...directors.slice(0, 1), ...actors.slice(0, 3)])].join(" · ");
  const about = plot ? excerpt(plot, hit.highlights?.plot) : tags.slice(0, 10).join(", ");
  const show = () => {
    clicked(hit.id);
    open(hit);
  };
  return h("li.card", { "data-id": hit.id },
    poster(hit),
    h("div.about", {},
      h("h2", { lang: languageOf(hit.title) },
        h("button.title", { type: "button", "data-key": `open ${hit.id}`, onclick: show },
          marked(hit.title, hit.highlights?.title))),
      facts(hit),
      h("p.plot", { lang: languageOf(plot) }, about),
      people ? h("p.people", { lang: languageOf(people) }, people) : null,
      h("div.actions", {},
        tasteButtons(hit),
        h("button.quiet", {
          type: "button",
          "data-key": `similar ${hit.id}`,
          "aria-label": `${say("similar")}: ${hit.title}`,
          onclick: show,
        }, icon("similar"), say("similar")))));
}

/** Only two lines are seen, so begin shortly before the first match if it would fall outside them. */
function excerpt(plot, spans = []) {
  const inSight = languageOf(plot) ? 36 : 80;
  const first = spans[0]?.[0] ?? 0;
  if (first < inSight) return marked(plot, spans);
  const from = first - inSight / 2;
  const space = [...plot].slice(from, first).indexOf(" ");
  return ["…", marked(plot, spans, from + space + 1)];
}
