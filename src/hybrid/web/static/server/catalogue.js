// What this catalogue can be filtered and sorted by.

import { isRange, SORTS } from "../state/address.js";
import { call, search } from "./api.js";

const MAX_FACETS = 20; // in one request
const MAX_TRIED = 40;
const LONGEST_LABEL = 60;
const ALWAYS = { genres: "keyword", decades: "decade", rating: "number" };
const IF_PRESENT = { runtime: "number", countries: "keyword", languages: "keyword", certificate: "keyword", kind: "keyword" };
const IDENTIFIER = /(^|[\W_])(id|ID)$|[a-z]I[dD]$/;

/** `types` has each column that can be a filter, and `facets` those that are worth offering. */
export async function loadCatalogue(signal) {
  const { columns } = await call("columns", { signal });
  const nested = columns.filter(({ type }) => type === "nested");
  const own = columns.filter(({ name, field }) => !field && !nested.some((parent) => `${name}.`.startsWith(`${parent.name}.`)));
  const types = new Map([
    ...Object.entries(ALWAYS),
    ...Object.entries(IF_PRESENT).filter(([name]) => columns.some(({ field }) => field === name)),
    ...own.map(({ name, type }) => [name, type]),
  ]);
  const tried = [...types].filter(([column]) => !IDENTIFIER.test(column)).slice(0, MAX_TRIED);
  const counted = await count([...new Set([...tried.map(([column]) => column), "votes"])], signal);
  const facets = tried
    .map(([column, type]) => ({ column, type, values: counted[column] }))
    .filter(narrows)
    .slice(0, MAX_FACETS);
  const lacking = ["rating", "votes", "runtime"].filter((column) => typeof counted[column]?.max !== "number");
  const sorts = SORTS.filter((sort) => !lacking.includes(sort.split(":")[0]));
  if (lacking.includes("rating") && types.get("rating") === "number") types.delete("rating");
  return { columns, facets, sorts, types: types.set("person", "keyword") };
}

/** In halves when the server refuses: they may be too many, or one may be hidden from this key. */
async function count(facets, signal) {
  try {
    if (facets.length <= MAX_FACETS) return (await search({ k: 0, facets }, signal)).facets;
  } catch (error) {
    if (error.status !== 400) throw error;
    if (facets.length === 1) return {};
  }
  const half = facets.length >> 1;
  return Object.assign(...(await Promise.all([count(facets.slice(0, half), signal), count(facets.slice(half), signal)])));
}

/** Not a constant, nor free text such as a tagline, which no two films share. */
function narrows({ column, type, values }) {
  if (!values) return false;
  if (isRange(type)) return values.min !== values.max;
  const counts = Object.entries(values);
  if (type !== "keyword" || column === "genres") return counts.length > 0;
  return counts.length > 1 && counts.some(([value, films]) => films > 1 && value.length <= LONGEST_LABEL);
}
