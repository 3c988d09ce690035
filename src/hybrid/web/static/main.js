// The search page: a function of the address, of what the browser remembers, and of the server's answers.

import { html, render, useEffect, useLayoutEffect, useReducer } from "./preact.js";
import { access, askForKey, call } from "./server/api.js";
import { loadCatalogue } from "./server/catalogue.js";
import { useRemote } from "./server/remote.js";
import { readAddress } from "./state/address.js";
import { go } from "./state/history.js";
import { onChange, theme } from "./state/store.js";
import { forgetVerdicts } from "./state/taste.js";
import { Header } from "./views/header.js";
import { Insights } from "./views/insights.js";
import { KeyPrompt } from "./views/key-prompt.js";
import { onClick, onKey } from "./views/input.js";
import { Notice, Problem } from "./views/notices.js";
import { Search } from "./views/search.js";
import { Sheet } from "./views/sheet.js";
import { language, say } from "./words/say.js";

function Page() {
  onChange(useReducer((count) => count + 1, 0)[1]);
  const remote = useRemote([], loadCatalogue);
  const catalogue = remote.error?.status === 401 ? null : remote.data;
  const users = useRemote([], (signal) => call("users", { signal })).data?.users ?? [];
  const { state, ignored } = readAddress(catalogue);
  const insights = state.view === "insights";

  useLayoutEffect(() => {
    document.documentElement.lang = language.value;
    document.documentElement.style.colorScheme = theme.value;
  });
  useEffect(() => {
    if (!state.film) document.title = state.q ? `${state.q.slice(0, 80)} · hybrid` : "hybrid";
  }, [state.q, state.film]);

  return html`
    <${Header} state=${state} users=${users} />
    <main>
      ${ignored.length > 0 && html`
        <${Notice} text=${say("ignored", ignored.join(", "))} action=${say("dismiss")} act=${() => go(state, {}, { replace: true })} />`}
      <${Problem} remote=${remote} />
      ${!catalogue && remote.waiting && html`<p class="loading" role="status">${say("waiting")}</p>`}
      ${catalogue && html`<${insights ? Insights : Search} state=${state} catalogue=${catalogue} />`}
    </main>
    <footer>
      <span class="keys">${say("keys")}</span>
      <a href="docs">${say("reference")}</a>
      ${!access.value.admin && html`<button class="link" onClick=${() => askForKey("admin")}>${say("admin")}</button>`}
      ${access.value.key && html`<button class="link" onClick=${forgetKey}>${say("forgetKey")}</button>`}
    </footer>
    ${catalogue && state.film && html`<${Sheet} state=${state} catalogue=${catalogue} />`}
    <${KeyPrompt} />`;
}

/** The next token may be another person's. */
function forgetKey() {
  access.value = {};
  forgetVerdicts();
}

addEventListener("keydown", onKey);
addEventListener("click", onClick, { capture: true });
render(html`<${Page} />`, document.getElementById("page"));
