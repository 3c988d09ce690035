// Pinning and hiding films for one query, with the admin key.

import { useState } from "../preact.js";
import { access, call, filmPath } from "./api.js";
import { useRemote } from "./remote.js";

const ACTIONS = ["pin", "bury", "hide"];
let writing = Promise.resolve(); // each change reads all the rules and writes them back, so one at a time

/** As the server compares queries: without case, accents or punctuation. */
const keyOf = (query) => query.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join(" ") ?? query.trim();
/** A rule with dates is someone's campaign, which the page leaves alone. */
const isFor = (query) => (rule) => keyOf(rule.query) === keyOf(query) && !rule.from && !rule.until;

/** The query's `pinned` ids and `hidden` films. `revision` counts the changes that were made here. */
export function useRules(query, onChanged) {
  const [{ revision, error }, setOutcome] = useState({ revision: 0 });
  const isOn = Boolean(access.value.admin && query.trim());
  const { data } = useRemote([isOn && query, revision], (signal) => isOn && load(query, signal));

  function toggle(action, id) {
    writing = writing.then(() => change(query, action, id)).then(onChanged).then(
      () => setOutcome((last) => ({ revision: last.revision + 1 })),
      (error) => setOutcome((last) => ({ ...last, error })),
    );
  }
  return { isOn, pinned: [], hidden: [], ...(isOn && data), revision, error, toggle };
}

async function load(query, signal) {
  const rules = (await call("rules", { signal })).filter(isFor(query));
  const named = (action) => [...new Set(rules.flatMap((rule) => rule[action] ?? []))];
  const film = (id) => call(filmPath(id), { signal }).catch(() => ({ id, title: id }));
  return { pinned: named("pin"), hidden: await Promise.all(named("hide").map(film)) };
}

async function change(query, action, id) {
  const rules = await call("rules");
  if (!rules.some(isFor(query))) rules.push({ query: query.trim() });
  const own = rules.filter(isFor(query));
  const wasOn = own.some((rule) => rule[action]?.includes(id));
  for (const rule of own) for (const name of ACTIONS) rule[name] = (rule[name] ?? []).filter((other) => other !== id);
  if (!wasOn) own.at(-1)[action].push(id);
  await call("rules", { method: "PUT", body: rules.filter((rule) => !own.includes(rule) || ACTIONS.some((name) => rule[name].length)) });
}
