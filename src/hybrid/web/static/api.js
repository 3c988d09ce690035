// Calls to the server. When it wants a key, the page asks for one and the call is made again.

import { h } from "./dom.js";
import { say } from "./words.js";

let asking = null; // calls that are refused together share one dialog

/** The server's answer, whatever its status, except 401. */
export async function send(path, { body, ...options } = {}) {
  for (;;) {
    const key = sessionStorage.getItem("key");
    const headers = key ? { Authorization: `Bearer ${key}` } : {};
    if (body != null) headers["Content-Type"] = "application/json";
    const response = await fetch(path, { method: body == null ? "GET" : "POST", headers, body, ...options });
    if (response.status !== 401) return response;
    if (key === sessionStorage.getItem("key")) await (asking ??= askForKey(key !== null));
  }
}

/** The decoded answer, or an Error with a sentence to show. */
export async function call(path, { body, ...options } = {}) {
  let response, answer;
  try {
    response = await send(path, { body: body && JSON.stringify(body), ...options });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new Error(say("unreachable"));
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

/** Make a function whose every run cancels the one before, so that a late answer is never shown. */
export function latestOnly(ask, show, showError) {
  let current;
  return async (...given) => {
    current?.abort();
    const { signal } = (current = new AbortController());
    let answer;
    try {
      answer = await ask(signal, ...given);
    } catch (error) {
      if (!signal.aborted) showError(error);
      return;
    }
    if (!signal.aborted) show(answer);
  };
}

function askForKey(wasWrong) {
  const input = h("input", { type: "password", required: "", pattern: "\\s*[!-~]+\\s*", "aria-label": say("key") });
  const dialog = h("dialog.key", { "aria-label": say("keyTitle") },
    h("form", { method: "dialog", onsubmit: () => sessionStorage.setItem("key", input.value.trim()) },
      h("h2", {}, say("keyTitle")),
      h("p", {}, say("keyHint")),
      wasWrong ? h("p.wrong", { role: "alert" }, say("keyWrong")) : null,
      input,
      h("button.primary", {}, say("unlock"))));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      asking = null;
      resolve();
    };
  });
}
