// What is being asked lives in the address, so every search and every film can be shared.

export const PAGE_SIZE = 24;
export const MAX_PAGES = 41; // a request returns at most 1,000 films
export const MAX_QUERY = 4000;
export const MAX_VALUE = 500;
export const SORTS = ["year", "year:asc", "rating", "votes", "runtime:asc", "title:asc"];

/** A filter is {test, column, value}, where the test is "where", "min" or "max". */
export const BLANK = { q: "", user: "", sort: "", view: "", literal: "", unseen: "", pages: "", film: "", filters: [] };

const VALID = {
  q: (text) => text.length <= MAX_QUERY,
  user: (text) => text.length <= 512,
  film: (text) => text.length <= 512,
  sort: (text, catalogue) => (catalogue?.sorts ?? SORTS).includes(text),
  view: (text) => ["compare", "insights"].includes(text),
  literal: (text) => text === "1",
  unseen: (text) => text === "1",
  pages: (text) => /^[1-9]\d*$/.test(text) && text <= MAX_PAGES,
};
const VALID_VALUE = {
  keyword: (text) => text.length <= MAX_VALUE,
  boolean: (text) => ["true", "false"].includes(text),
  decade: (text) => /^\d{3}0$/.test(text),
  number: (text) => /^-?\d*\.?\d+(e[+-]?\d+)?$/i.test(text) && Math.abs(text) < 1e300,
  date: (text) => /^(?!0000)\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text),
};
const SHORT_NAMES = new Map([
  ["genre", "where[genres]"], ["decade", "where[decades]"], ["person", "where[person]"], ["rating", "min[rating]"],
]);

export const isRange = (type) => type === "number" || type === "date";
export const sameFilter = (a, b) => a.test === b.test && a.column === b.column && (a.test !== "where" || a.value === b.value);
export const sizeOf = (state) => PAGE_SIZE * (state.pages || 1);

/** The state, and the names of the parameters that make no sense. Until the catalogue is known, any column does. */
export function readAddress(catalogue) {
  const [state, ignored] = [{ ...BLANK, filters: [] }, new Set()];
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (!value) continue;
    const [, test, column] = /^(where|min|max)\[(.+)]$/s.exec(SHORT_NAMES.get(name) ?? name) ?? [];
    const filter = { test, column, value };
    if (Object.hasOwn(VALID, name) && VALID[name](value, catalogue)) state[name] = value;
    else if (!test || (catalogue && !fits(filter, catalogue))) ignored.add(name.slice(0, 40));
    else if (!state.filters.some((other) => sameFilter(filter, other))) state.filters.push(filter);
  }
  return { state, ignored: [...ignored] };
}

export function fits({ test, column, value }, { types }) {
  const type = types.get(column);
  return Boolean(type && isRange(type) === (test !== "where") && VALID_VALUE[type](value));
}

export function addressOf({ filters, ...state }) {
  const named = filters.map(({ test, column, value }) => {
    const name = `${test}[${column}]`;
    return [[...SHORT_NAMES].find(([, long]) => long === name)?.[0] ?? name, value];
  });
  const search = String(new URLSearchParams([...Object.entries(state), ...named].filter(([, value]) => value)));
  return location.pathname + (search && `?${search}`);
}
