// Asks for a key, and keeps it only once the server has accepted it.

import { html, useState } from "../preact.js";
import { access, call, prompt } from "../server/api.js";
import { say } from "../words/say.js";
import { Dialog } from "./controls.js";
import { sentenceFor } from "./notices.js";

export const KeyPrompt = () => prompt.value && html`<${Form} which=${prompt.value} />`;

function Form({ which }) {
  const [error, setError] = useState();
  const close = () => (prompt.value = null);

  async function submit(event) {
    event.preventDefault();
    const key = event.target.elements.key.value.trim();
    const tried = (path) => call(path, { key }).then(() => null, (error) => error);
    const [asAdmin, asUser] = await Promise.all([tried("rules"), tried("columns")]);
    const refusal = which === "admin" ? asAdmin : asUser;
    if (refusal) return setError(refusal);
    access.value = { key, admin: !asAdmin };
    close();
  }
  return html`
    <${Dialog} class="key" aria-labelledby="key-title" close=${close}>
      <form onSubmit=${submit}>
        <h2 id="key-title">${say(`${which}Title`)}</h2>
        <p>${say(`${which}Hint`)}</p>
        <input name="key" type="password" required autofocus pattern=" *[!-~]+ *" aria-label=${say(`${which}Key`)} />
        ${error && html`<p class="wrong" role="alert">${error.status === 401 ? say("keyWrong") : sentenceFor(error)}</p>`}
        <div class="buttons">
          <button type="button" onClick=${close}>${say("cancel")}</button>
          <button class="primary">${say("unlock")}</button>
        </div>
      </form>
    <//>`;
}
