// One film, whole, with the films that are like it. Its people and values lead to other searches.

import { html, useEffect, useLayoutEffect } from "../preact.js";
import { call, filmPath } from "../server/api.js";
import { judge } from "../server/click-log.js";
import { useRemote } from "../server/remote.js";
import { BLANK, fits } from "../state/address.js";
import { closeFilm } from "../state/history.js";
import { userOf, verdictOn } from "../state/taste.js";
import { columnName, languageOf, say, valueName } from "../words/say.js";
import { Facts } from "./card.js";
import { Dialog, Icon, Link } from "./controls.js";
import { Notice, Problem } from "./notices.js";
import { coloursOf, Poster } from "./poster.js";

const SIMILAR = 12;
const MOST_VALUES = 15;

export function Sheet({ state, catalogue }) {
  const path = filmPath(state.film);
  const remote = useRemote([path], (signal) => call(path, { signal }));
  const similar = useRemote([path], async (signal) => ({ path, ...(await call(`${path}/similar?k=${SIMILAR}`, { signal })) }));
  const film = remote.data?.id === state.film ? remote.data : null;

  useEffect(() => void (film && (document.title = `${film.title} · hybrid`)), [film]);
  useLayoutEffect(() => document.querySelector(".sheet .close").focus(), [path]);
  return html`
    <${Dialog} class="sheet" aria-label=${film?.title ?? say("film")} close=${() => closeFilm(state)}>
      ${film ? html`
        <${Film} film=${film} state=${state} catalogue=${catalogue} />
        <${Problem} remote=${similar} />
        ${similar.data?.path === path && html`<${Shelf} films=${similar.data.hits} state=${state} />`}`
      : remote.waiting ? html`<p class="loading" role="status">${say("waiting")}</p>`
      : remote.error?.status === 404 ? html`<${Notice} role="alert" text=${say("noSuchFilm")} />`
      : html`<${Problem} remote=${remote} />`}
    <//>`;
}

function Film({ film, state, catalogue }) {
  const user = userOf(state);
  const link = (text, to) => html`<${Link} state=${state} to=${{ ...BLANK, user: state.user, ...to }} lang=${languageOf(text)}>${text}<//>`;
  const valueOf = (column) => (value) => {
    const filter = { test: "where", column, value: String(value) };
    if (fits(filter, catalogue)) return link(valueName(column, filter.value), { filters: [filter] });
    return html`<span lang=${languageOf(plain(value))}>${plain(value)}</span>`;
  };
  const isOwn = (name) => !catalogue.columns.some((column) => column.name === name && column.field);
  const rows = [
    ...["directors", "actors", "writers"].map((role) => [role, film[role], valueOf("person")]),
    ...["aliases", "released", "countries", "languages"].map((field) => [field, film[field], valueOf(field)]),
    ["tags", film.tags, (tag) => link(tag, { q: tag })],
    ...Object.entries(film.extra ?? {}).filter(([name]) => isOwn(name)).map(([name, value]) => [name, value, valueOf(name)]),
  ];
  return html`
    <div class="lead" style=${coloursOf(film)}>
      <${Poster} film=${film} width=${500} />
      <div class="heading">
        <h2 lang=${languageOf(film.title)}>${film.title}</h2>
        <${Facts} film=${film} />
        <p class="genres">${film.genres?.map(valueOf("genres"))}</p>
      </div>
      <div class="about">
        ${film.plot && html`<p class="story" lang=${languageOf(film.plot)}>${film.plot}</p>`}
        <div class="buttons">
          ${["like", "skip"].map((name) => html`
            <button class=${name} aria-pressed=${verdictOn(user, film.id) === name} onClick=${() => judge(user, film, name)}>
              <${Icon} name=${name} />${say(name)}
            </button>`)}
        </div>
        <dl class="credits">
          ${rows.map(([name, cell, draw]) => {
            const values = [cell].flat().filter((value) => value != null && value !== "").slice(0, MOST_VALUES);
            return values.length > 0 && html`<dt>${columnName(name)}</dt><dd>${values.map(draw)}</dd>`;
          })}
        </dl>
      </div>
    </div>`;
}

function plain(value) {
  if (value === null || typeof value !== "object") return String(value ?? "");
  return Object.entries(value).map(([key, inner]) => (Array.isArray(value) ? plain(inner) : `${key}: ${plain(inner)}`)).join(", ");
}

const Shelf = ({ films, state }) => html`
  <h3>${say(films.length ? "moreLikeThis" : "noSimilar")}</h3>
  <ul class="shelf">
    ${films.map((film) => html`
      <li key=${film.id} data-id=${film.id}>
        <${Link} state=${state} to=${{ film: film.id }}><${Poster} film=${film} /><span lang=${languageOf(film.title)}>${film.title}</span><//>
      </li>`)}
  </ul>`;
