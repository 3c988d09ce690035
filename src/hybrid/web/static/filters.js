// The facets beside the results, and the chips above them that say what is switched on.

import { byId, h, icon, languageOf, redraw } from "./dom.js";
import { startOver, state, toggleTaste, update } from "./state.js";
import { count, say } from "./words.js";

const FIRST_GENRES = 8;
let allGenres = false;

export function drawFilters(facets) {
  const genres = Object.entries(facets.genres).sort((a, b) => b[1] - a[1]);
  const decades = Object.entries(facets.decades).sort((a, b) => b[0] - a[0]);
  const listed = genres.filter(([name], place) => allGenres || place < FIRST_GENRES || state.genres.includes(name));
  const unfold = h("button.quiet.unfold", {
    type: "button",
    "data-key": "unfold",
    onclick() {
      allGenres = !allGenres;
      drawFilters(facets);
    },
  }, allGenres ? say("showFewer") : say("showAll", genres.length));

  redraw(byId("filters"), [
    group("genre", [
      ...listed.map(([name, films]) => facet(name, films, state.genres.includes(name), () => toggleGenre(name))),
      ...(genres.length > FIRST_GENRES ? [unfold] : []),
    ]),
    group("decade", decades.map(([decade, films]) => {
      const chosen = state.decade === decade;
      return facet(say("decadeOf", decade), films, chosen, () => update({ decade: chosen ? "" : decade }));
    })),
    h("label.setting", {}, say("minRating"), h("input", {
      type: "number", min: 0, step: "any", placeholder: "★", value: state.rating, "data-key": "rating",
      onchange: ({ target }) => update({ rating: target.valueAsNumber > 0 ? target.value : "" }),
    })),
    h("label.setting", {}, say("unseen"), h("input", {
      type: "checkbox", checked: state.unseen ? "" : null, "data-key": "unseen",
      onchange: ({ target }) => update({ unseen: target.checked ? "1" : "" }),
    })),
  ]);
}

export function drawChips() {
  const chips = [
    ...state.genres.map((genre) => chip(genre, () => toggleGenre(genre))),
    state.decade && chip(say("decadeOf", state.decade), () => update({ decade: "" })),
    state.rating && chip(`★ ${state.rating}+`, () => update({ rating: "" })),
    state.person && chip(state.person, () => update({ person: "" })),
    ...state.where.map(([column, value]) =>
      chip(`${column}: ${value}`, () => update({ where: state.where.filter(([other]) => other !== column) }))),
    ...state.recent.map((film) => chip(film.title, () => toggleTaste("recent", film), "like")),
    ...state.skipped.map((film) => chip(film.title, () => toggleTaste("skipped", film), "skip")),
  ].filter(Boolean);
  const clear = () => startOver({ recent: [], skipped: [] });
  if (chips.length > 1) chips.push(h("button.quiet", { type: "button", "data-key": "clear", onclick: clear }, say("clear")));
  redraw(byId("chips"), chips);
}

function toggleGenre(name) {
  const others = state.genres.filter((genre) => genre !== name);
  update({ genres: others.length < state.genres.length ? others : [...others, name] });
}

function group(name, controls) {
  return controls.length ? h("div.group", { role: "group", "aria-label": say(name) }, h("h2", {}, say(name)), controls) : null;
}

function facet(name, films, chosen, onclick) {
  return h("button.facet", { type: "button", "data-key": `facet ${name}`, "aria-pressed": chosen, onclick },
    h("span.name", { lang: languageOf(name) }, name), " ", h("span.count", {}, count(films)));
}

function chip(text, onclick, kind) {
  return h(kind ? `button.chip.${kind}` : "button.chip",
    { type: "button", "data-key": `${kind} ${text}`, "aria-label": `${say("remove")}: ${text}`, onclick },
    kind && icon(kind), h("span", { lang: languageOf(text) }, text), icon("close"));
}
