// One film in full, with the films that are like it.

import { call, latestOnly } from "./api.js";
import { byId, h, icon, languageOf, redraw } from "./dom.js";
import { facts, poster, tasteButtons } from "./film.js";
import { startOver } from "./state.js";
import { say } from "./words.js";

const SIMILAR = 12;
const MOST_NAMES = 12;
const LONGEST_FILTER = 40; // a longer value is prose or an address, which no other film shares

const sheet = byId("film");
const body = h("div.body");
const close = h("button.quiet.close", { type: "button", onclick: () => sheet.close() }, icon("close"));
let opener;

sheet.append(close, body);
sheet.onclick = ({ target }) => target === sheet && sheet.close();
// A like redraws the list, and with it the button that the browser would give the focus back to.
sheet.onclose = () => {
  // This event comes late, and by then a quick key may have moved the focus on.
  if (document.activeElement !== document.body && !sheet.contains(document.activeElement)) return;
  [...document.querySelectorAll("main [data-key]")].find(({ dataset }) => dataset.key === opener)?.focus();
};

const load = latestOnly(
  (signal, id) => {
    const path = `movies/${encodeURIComponent(id)}`;
    return Promise.all([call(path, { signal }), call(`${path}/similar?k=${SIMILAR}`, { signal })]);
  },
  ([movie, similar]) => draw(movie, similar.hits),
  (error) => body.append(h("p.notice", { role: "alert" }, error.message)),
);

/** Show what the hit already says, and the rest when it arrives. */
export function openFilm(hit) {
  close.ariaLabel = say("close");
  if (!sheet.open) {
    opener = document.activeElement?.dataset.key;
    sheet.showModal();
  }
  close.focus();
  draw({ ...hit, ...hit.details }, null);
  sheet.scrollTop = 0;
  load(hit.id);
}

function draw(movie, similar) {
  const byPerson = (person) => ({ person });
  const rows = [
    row(say("aliases"), movie.aliases),
    ...["directors", "actors", "writers"].map((role) => row(say(role), movie[role], byPerson)),
    row(say("tags"), movie.tags, (tag) => ({ q: tag })),
    ...Object.entries(movie.extra ?? {}).map(([column, value]) =>
      row(column, [value].flat().filter((one) => one != null && one !== ""), (one) => ({ where: [[column, one]] }))),
  ];
  redraw(body, [
    h("div.lead", {},
      poster(movie),
      h("div.about", {},
        h("h2", { id: "film-title", lang: languageOf(movie.title) }, movie.title),
        facts(movie),
        movie.plot ? h("p.story", { lang: languageOf(movie.plot) }, movie.plot) : null,
        h("div.actions", {}, tasteButtons(movie, () => draw(movie, similar)))),
      h("dl.credits", {}, rows)),
    similar && h("h3", {}, say(similar.length ? "moreLikeThis" : "noSimilar")),
    similar && h("ul.shelf", {}, similar.map(cover)),
  ]);
}

/** `toSearch` turns a value into the search for other films that have it. */
function row(name, values, toSearch) {
  if (!values?.length) return null;
  return [h("dt", {}, name), h("dd", {}, values.slice(0, MOST_NAMES).map((value) => {
    const text = typeof value === "object" ? JSON.stringify(value) : String(value);
    const lang = languageOf(text);
    if (!toSearch || typeof value !== "string" || text.length > LONGEST_FILTER) return h("span", { lang }, text);
    const onclick = () => {
      sheet.close();
      startOver({ q: "", ...toSearch(text) });
    };
    return h("button.link", { type: "button", lang, "data-key": `${name} ${text}`, onclick }, text);
  }))];
}

function cover(hit) {
  return h("li", { "data-id": hit.id },
    h("button", { type: "button", "data-key": `cover ${hit.id}`, onclick: () => openFilm(hit) },
      poster(hit), h("span.name", { lang: languageOf(hit.title) }, hit.title)));
}
