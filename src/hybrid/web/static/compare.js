// One request through each stage, side by side, with every score's parts as bars.

import { byId, h, languageOf, redraw } from "./dom.js";
import { say } from "./words.js";

export const MODES = ["bm25", "knn", "fused", "ranked"];

const NAMED = 2; // parts that are named without unfolding the rest
const GOLDEN_ANGLE = 137.5;
const hues = new Map(); // a part keeps its colour, and those met one after another are far apart

/** `answers` are in the order of MODES. */
export function drawComparison(answers, open) {
  redraw(byId("compare"), answers.map((answer, place) => column(MODES[place], answer, open)));
}

function column(mode, { hits, took_ms }, open) {
  // Stages score on different scales, so in each column the longest bar fills the width.
  const longest = Math.max(...hits.map((hit) => partsOf(hit).reduce((sum, { value }) => sum + Math.abs(value), 0)));
  const bar = ({ name, value }) => h(value < 0 ? "span.fill.against" : "span.fill", {
    title: `${name} ${figure(value)}`,
    "--size": `${(100 * Math.abs(value)) / (longest || 1)}%`,
    "--hue": hueOf(name),
  });
  return h("section.stage", { "data-mode": mode },
    h("header", {}, h("h2", {}, say(mode)), h("p", {}, `${say(`${mode}Hint`)} · ${took_ms.toFixed(1)} ms`)),
    hits.length
      ? h("ol", {}, hits.map((hit, place) => entry(mode, hit, place, bar, open)))
      : h("p.none", {}, say("nothing")));
}

function entry(mode, hit, place, bar, open) {
  const parts = partsOf(hit);
  const light = () => lightUp(hit.id);
  const dim = () => lightUp(null);
  const label = ({ name }) => h("span.label", { "--hue": hueOf(name) }, name);
  return h("li", { "data-id": hit.id, onpointerenter: light, onpointerleave: dim },
    h("div.line", {},
      h("span.place", {}, place + 1),
      h("button.title", {
        type: "button", lang: languageOf(hit.title), "data-key": `${mode} ${hit.id}`,
        onclick: () => open(hit), onfocus: light, onblur: dim,
      }, hit.title, hit.year ? h("small", {}, ` ${hit.year}`) : null),
      h("span.score", {}, figure(hit.score))),
    h("details", {},
      h("summary", {}, h("span.track", {}, parts.map(bar)), h("span.leading", {}, parts.slice(0, NAMED).map(label))),
      h("dl.parts", {}, parts.map((part) => [h("dt", {}, label(part)), h("dd", {}, figure(part.value))]))));
}

const partsOf = ({ explanation = [] }) => explanation.toSorted((a, b) => b.value - a.value);
const figure = (value) => value.toFixed(Math.abs(value) < 0.1 ? 3 : 2).replace(/^-(?=0\.0+$)/, "");

function hueOf(name) {
  if (!hues.has(name)) hues.set(name, (75 + hues.size * GOLDEN_ANGLE) % 360);
  return hues.get(name);
}

/** Show where one film stands in every column. */
function lightUp(id) {
  for (const item of byId("compare").querySelectorAll("li")) item.classList.toggle("lit", item.dataset.id === id);
}
