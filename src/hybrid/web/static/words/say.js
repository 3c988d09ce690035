// Words and figures in the reader's language.

import { observed } from "../state/store.js";
import { COLUMNS, GENRES, PHRASES } from "./phrases.js";

export const language = observed(navigator.language.startsWith("zh") ? "zh" : "en", "localStorage", "language");

/** One of [English, Chinese], with each {} filled in turn. */
export const pick = (pair, ...values) => pair[Number(language.value === "zh")].replaceAll("{}", () => values.shift());
export const say = (name, ...values) => pick(PHRASES[name], ...values);
export const figure = (number, options) => number.toLocaleString(language.value, options);
export const duration = (minutes) => (minutes < 60 ? say("minutes", minutes) : say("hours", Math.floor(minutes / 60), minutes % 60));

export function columnName(column) {
  if (Object.hasOwn(COLUMNS, column)) return pick(COLUMNS[column]);
  return column.replace(/[_.]+/g, " ").replace(/^./, (letter) => letter.toUpperCase());
}

export function valueName(column, value) {
  if (column === "decades") return say("decade", value);
  if (column === "genres") return pick(GENRES.find((pair) => pair.includes(value)) ?? ["{}", "{}"], value);
  const isOurs = ["true", "false"].includes(value) || (column === "kind" && ["movie", "series"].includes(value));
  return isOurs ? say(value) : value;
}

/** The language to set a text in, so that Chinese is not drawn with Japanese glyphs. */
export function languageOf(text) {
  if (/[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(text)) return "ja";
  return /\p{Script=Han}/u.test(text) ? "zh" : undefined;
}
