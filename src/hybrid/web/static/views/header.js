// The search box, who is searching, the theme and the language.

import { html, useLayoutEffect, useRef, useState } from "../preact.js";
import { BLANK, MAX_QUERY } from "../state/address.js";
import { endTyping, go, type } from "../state/history.js";
import { theme } from "../state/store.js";
import { language, say } from "../words/say.js";
import { Icon, IconButton, Link } from "./controls.js";

const LONG_QUERY = 100; // past this, the header scrolls away rather than cover the results

export function Header({ state, users }) {
  const other = language.value === "zh" ? "en" : "zh";
  function switchTheme() {
    const isDark = theme.value ? theme.value === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    theme.value = isDark ? "light" : "dark";
  }
  return html`
    <header class="top ${state.q.length > LONG_QUERY ? "tall" : ""}">
      <${Link} class="brand" state=${state} to=${{ ...BLANK, user: state.user }}>
        <img src="static/icon.svg" alt="" width="28" height="28" />hybrid
      <//>
      <${SearchBox} state=${state} />
      <label class="viewer" title=${say("viewer")}>
        <${Icon} name="user" />
        <input list="users" maxlength="512" autocomplete="off" aria-label=${say("viewer")} placeholder=${say("visitor")}
          value=${state.user} onInput=${({ target }) => type(state, { user: target.value }, "user", target.value)} />
        <datalist id="users">${users.map((user) => html`<option value=${user} />`)}</datalist>
      </label>
      <${IconButton} icon="theme" label=${say("theme")} onClick=${switchTheme} />
      <button class="quiet" lang=${other} onClick=${() => (language.value = other)}>${say("otherLanguage")}</button>
    </header>`;
}

/** It grows with a long description. Enter ends a search, and Shift+Enter breaks a line. */
function SearchBox({ state }) {
  const box = useRef();
  const [composed, setComposed] = useState(null); // half-composed pinyin is not a query yet
  const text = composed ?? state.q;

  useLayoutEffect(() => {
    if (!state.film && (!state.q || matchMedia("(hover)").matches)) box.current.focus({ preventScroll: true });
    const listening = new AbortController();
    box.current.addEventListener("compositionend", () => box.current.dispatchEvent(new Event("input")), { signal: listening.signal });
    return () => listening.abort();
  }, []);

  function onInput({ target: { value: q }, isComposing }) {
    // Android's keyboards compose every word, English too.
    const waits = isComposing && !navigator.userAgent.includes("Android");
    setComposed(waits ? q : null);
    if (!waits && q !== state.q) type(state, { q, literal: q && state.literal, view: state.view === "compare" ? "compare" : "" }, "q", q);
  }
  function onBeforeInput({ target, isComposing }) {
    if (!isComposing && target.value && target.selectionEnd - target.selectionStart === target.value.length) endTyping();
  }
  function onKeyDown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    endTyping();
    if (!matchMedia("(hover)").matches) event.target.blur(); // puts a phone's keyboard away
  }
  function clear() {
    go(state, { q: "", literal: "" });
    box.current.focus();
  }
  return html`
    <div class="search" role="search">
      <${Icon} name="search" />
      <div class="grows" data-text=${text}>
        <textarea id="query" ref=${box} role="searchbox" rows="1" maxlength=${MAX_QUERY} value=${text}
          autocomplete="off" autocapitalize="off" spellcheck=${false} enterkeyhint="search"
          aria-label=${say("search")} placeholder=${say("searchHint")}
          onInput=${onInput} onBeforeInput=${onBeforeInput} onKeyDown=${onKeyDown} />
      </div>
      ${text ? html`<${IconButton} icon="close" label=${say("clearQuery")} onClick=${clear} />` : html`<kbd aria-hidden="true">/</kbd>`}
    </div>`;
}
