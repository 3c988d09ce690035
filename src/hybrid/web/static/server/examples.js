// Searches to try, made from the catalogue's best-known films and tried before they are offered.

import { language, languageOf, say, valueName } from "../words/say.js";
import { search } from "./api.js";

const FILMS = 30;
const LONGEST = 48;

export async function loadExamples(signal) {
  const known = (await search({ k: FILMS, details: true }, signal)).hits;
  const readable = known.filter(({ title }) => (languageOf(title) ?? "en") === language.value);
  const hits = readable.length ? readable : known;
  const ownLanguage = (name) => (language.value === "en" || languageOf(name)) && name;
  const named = (genre) => genre && ownLanguage(valueName("genres", genre).toLowerCase());
  const genre = (film) => named(film.genres[0]);
  const otherGenre = (film) => named(hits.flatMap((hit) => hit.genres).find((name) => !film.genres.includes(name)));
  const wordings = [
    ["exampleLike", (film) => [film.title]],
    ["exampleDecade", (film) => [film.year && film.year - (film.year % 10), genre(film)]],
    ["examplePlain", (film) => [film.details?.directors?.[0] ?? film.details?.actors?.[0]]],
    ["exampleWithout", (film) => [genre(film), otherGenre(film)]],
    ["exampleShort", (film) => [film.runtime && film.runtime < 120 && genre(film)]],
    ["examplePlain", (film) => [film.details?.tags?.[0] ?? film.title]],
  ];
  const texts = wordings.flatMap(([name, partsOf], place) => {
    const films = [...hits.slice(place), ...hits.slice(0, place)]; // each from another film, where it can be
    const parts = films.map(partsOf).find((each) => each.every(Boolean) && each.join("").length < LONGEST);
    return parts ? say(name, ...parts) : [];
  });
  const tried = [...new Set(texts)].map(async (query) => {
    const { total, understood = [] } = await search({ query, k: 0 }, signal);
    return total && !understood.some(({ relaxed }) => relaxed) ? query : [];
  });
  return (await Promise.all(tried)).flat();
}
