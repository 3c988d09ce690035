// What the page says when something is wrong, or nothing was found.

import { html, useEffect } from "../preact.js";
import { access, askForKey, isTransient } from "../server/api.js";
import { go } from "../state/history.js";
import { languageOf, say } from "../words/say.js";
import { Link } from "./controls.js";

export const Notice = ({ text, action, act, role = "status", kind = "" }) => html`
  <div class="notice ${kind}" role=${role}><p>${text}</p>${action && html`<button onClick=${act}>${action}</button>`}</div>`;

export function sentenceFor(error) {
  if (error.status === 401) return say(access.value.key ? "keyWrong" : "keyNeeded");
  if (isTransient(error)) return say(error.timedOut ? "timedOut" : error.status ? "unavailable" : "unreachable");
  return say("refused", error.message);
}

/** The failure of a `useRemote`, if any. The key is asked for once; after that, the button asks. */
export function Problem({ remote: { error, retry }, kind }) {
  const locked = error?.status === 401;
  useEffect(() => void (locked && askForKey("api")), [locked]);
  const [action, act] = locked ? ["enterKey", () => askForKey("api")] : ["retry", retry];
  return error && html`<${Notice} role="alert" kind="problem ${kind ?? ""}" text=${sentenceFor(error)} action=${say(action)} act=${act} />`;
}

export function NothingFound({ state, results: { state: asked, understood = [], suggested } }) {
  const filtered = asked.filters.length > 0 || Boolean(asked.unseen);
  const stated = understood.some(({ filter, relaxed }) => filter && !relaxed);
  const hint = filtered ? "hintFilters" : stated ? "hintStated" : suggested.length ? "hintTitles" : "hintWords";
  return html`
    <div class="nothing">
      <h2>${say("nothing")}</h2>
      <p>${say(hint)}</p>
      <div class="chips">
        ${filtered && html`<button class="primary" onClick=${() => go(state, { filters: [], unseen: "" })}>${say("clearFilters")}</button>`}
        ${hint === "hintTitles" && suggested.map(({ title }) => html`
          <${Link} class="chip" state=${state} to=${{ q: title }} lang=${languageOf(title)}><span>${title}</span><//>`)}
      </div>
    </div>`;
}
