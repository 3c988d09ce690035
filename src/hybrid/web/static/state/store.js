// Values that redraw the page when they are set.

let redraw = () => {};

export const onChange = (listener) => (redraw = listener);
export const changed = () => redraw();
export const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** Kept in `storage` ("localStorage" or "sessionStorage"), if one is named and the browser allows it. */
export function observed(value, storage, name) {
  const key = `hybrid.${name}`;
  try {
    value = JSON.parse(window[storage]?.getItem(key) ?? null) ?? value;
  } catch {}
  return {
    get value() {
      return value;
    },
    set value(next) {
      value = next;
      try {
        window[storage]?.setItem(key, JSON.stringify(next));
      } catch {}
      changed();
    },
  };
}

export const theme = observed("", "localStorage", "theme"); // "" follows the browser
