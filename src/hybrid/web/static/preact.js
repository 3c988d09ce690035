// Templates make nodes and never HTML, so a catalogue's or a user's text cannot become markup.

import htm from "./vendor/htm.mjs";
import { h } from "./vendor/preact.mjs";

export { render } from "./vendor/preact.mjs";
export { useEffect, useLayoutEffect, useReducer, useRef, useState } from "./vendor/hooks.mjs";
export const html = htm.bind(h);
