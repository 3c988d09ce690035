// A film's poster, over a cover that is drawn from its title. The cover shows until the image does, or if it fails.

import { html, useState } from "../preact.js";
import { languageOf } from "../words/say.js";

const MOTIFS = 8;
const TMDB_PATH = /^\/[\w-]+\.(?:jpe?g|png|webp)$/i;

export function Poster({ film, width = 342 }) {
  const [failed, setFailed] = useState();
  const source = sourceOf(film.poster ?? "", width);
  return html`
    <span class="poster" aria-hidden="true" lang=${languageOf(film.title)} style=${coloursOf(film)}
      data-title=${film.title} data-year=${film.year} data-motif=${(seedOf(film) >>> 9) % MOTIFS}>
      ${source && source !== failed && html`
        <img key=${source} loading="lazy" decoding="async" referrerpolicy="no-referrer" alt="" src=${source} onError=${() => setFailed(source)} />`}
    </span>`;
}

function sourceOf(poster, width) {
  if (TMDB_PATH.test(poster)) return `https://image.tmdb.org/t/p/w${width}${poster}`;
  return /^(?:https?:)?\/\//i.test(poster) ? poster : null;
}

export function coloursOf(film) {
  const seed = seedOf(film);
  return {
    "--hue": 165 + (seed % 240), // from teal to rust; the rest of the wheel turns muddy when dark
    "--glow": 25 + ((seed >>> 13) % 60),
    "--x": `${25 + ((seed >>> 19) % 50)}%`,
  };
}

/** FNV-1a, so that a film's cover is the same every time. */
function seedOf({ id, title }) {
  let value = 2166136261;
  for (const point of `${title}/${id}`) value = Math.imul(value ^ point.codePointAt(0), 16777619);
  return (value ^ (value >>> 15)) >>> 0;
}
