// The small parts that the views share.

import { html, useLayoutEffect, useRef } from "../preact.js";
import { addressOf } from "../state/address.js";
import { after, go } from "../state/history.js";
import { languageOf, say } from "../words/say.js";

const ICONS = {
  search: "M17 11a6 6 0 1 1-12 0 6 6 0 0 1 12 0zm-1.5 4.5L20 20",
  like: "M12 20s-7.5-4.6-7.5-10.2A4.2 4.2 0 0 1 12 7.3a4.2 4.2 0 0 1 7.5 2.5C19.5 15.4 12 20 12 20z",
  skip: "M20 12a8 8 0 1 1-16 0 8 8 0 0 1 16 0zM6.4 6.4l11.2 11.2",
  pin: "M9 4h6l-.5 6 3.5 4H6l3.5-4zM12 14v6",
  hide: "M3 12s3.5-6 9-6 9 6 9 6-3.5 6-9 6-9-6-9-6zM5 19 19 5",
  close: "M6 6l12 12M18 6 6 18",
  filters: "M4 7h16M7 12h10M10 17h4",
  theme: "M20 14.5A8 8 0 0 1 9.5 4 8 8 0 1 0 20 14.5z",
  user: "M15.5 8.5a3.5 3.5 0 1 1-7 0 3.5 3.5 0 0 1 7 0zM5 20c.5-6.5 13.5-6.5 14 0",
};

export const Icon = ({ name }) => html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

export const IconButton = ({ icon, label, ...rest }) => html`
  <button type="button" class="round ${icon}" aria-label=${label} title=${label} ...${rest}><${Icon} name=${icon} /></button>`;

/** A button, named by its text, that removes what it names. The focus passes to a neighbour. */
export function Chip({ text, kind = "", icon, remove }) {
  function onClick({ currentTarget: chip }) {
    (chip.nextElementSibling ?? chip.previousElementSibling ?? document.getElementById("answer"))?.focus({ preventScroll: true });
    remove();
  }
  return html`
    <button class="chip ${kind}" title=${say("remove")} onClick=${onClick}>
      ${icon && html`<${Icon} name=${icon} />`}<span lang=${languageOf(text)}>${text}</span><${Icon} name="close" />
    </button>`;
}

/** A real link to the state with the changes `to`, so that it also opens in a new tab. */
export function Link({ state, to, onFollow, ...rest }) {
  function onClick(event) {
    onFollow?.();
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(state, to);
  }
  return html`<a href=${addressOf(after(state, to))} onClick=${onClick} onAuxClick=${({ button }) => button === 1 && onFollow?.()} ...${rest} />`;
}

/** Open for as long as it is drawn. Escape, its button and a click beside it all call `close`. */
export function Dialog({ close, children, ...rest }) {
  const dialog = useRef();
  useLayoutEffect(() => {
    const [element, opener] = [dialog.current, document.activeElement];
    element.showModal();
    return () => {
      element.close();
      opener.focus({ preventScroll: true });
    };
  }, []);
  function onCancel(event) {
    event.preventDefault();
    close();
  }
  return html`
    <dialog ref=${dialog} onCancel=${onCancel} onClick=${({ target }) => target === dialog.current && close()} ...${rest}>
      <div class="inside"><${IconButton} icon="close" label=${say("close")} onClick=${close} />${children}</div>
    </dialog>`;
}
