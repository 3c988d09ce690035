// One request through each stage, side by side, with every score's parts as bars.

import { byId, h, hash, languageOf, redraw } from "./dom.js";
import { say } from "./words.js";

export const MODES = ["bm25", "knn", "fused", "ranked"];

/** `answers` are in the order of MODES. */
export function drawComparison(answers, open) {
  redraw(byId("compare"), answers.map((answer, place) => column(MODES[place], answer, open)));
}

function column(mode, { hits, took_ms }, open) {
  // Stages score on different scales, so each column has its own, with zero where its bars need it.
  const values = hits.flatMap((hit) => hit.explanation ?? []).map(({ value }) => value);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const across = (value) => (100 * (value - low)) / (high - low || 1);
  return h("section.stage", { "data-mode": mode },
    h("header", {}, h("h2", {}, say(mode)), h("p", {}, `${say(`${mode}Hint`)} · ${took_ms.toFixed(1)} ms`)),
    hits.length
      ? h("ol", {}, hits.map((hit, place) => entry(mode, hit, place, across, open)))
      : h("p.none", {}, say("nothing")));
}

function entry(mode, hit, place, across, open) {
  const light = () => lightUp(hit.id);
  const dim = () => lightUp(null);
  return h("li", { "data-id": hit.id, onpointerenter: light, onpointerleave: dim },
    h("div.line", {},
      h("span.place", {}, place + 1),
      h("button.title", {
        type: "button", lang: languageOf(hit.title), "data-key": `${mode} ${hit.id}`,
        onclick: () => open(hit), onfocus: light, onblur: dim,
      }, hit.title, hit.year ? h("small", {}, ` ${hit.year}`) : null),
      h("span.score", {}, figure(hit.score))),
    h("dl.parts", {}, (hit.explanation ?? []).map((part) => bar(part, across))));
}

function bar({ name, value }, across) {
  const [from, to] = [across(Math.min(value, 0)), across(Math.max(value, 0))];
  return [
    h("dt", { title: name }, name),
    h("dd", {},
      h("span.track", {}, h(value < 0 ? "span.fill.against" : "span.fill", {
        "--from": `${from}%`, "--size": `${to - from}%`, "--hue": 60 + (hash(name) % 260),
      })),
      h("span.value", {}, figure(value))),
  ];
}

const figure = (value) => value.toFixed(Math.abs(value) < 0.1 ? 3 : 2);

/** Show where one film stands in every column. */
function lightUp(id) {
  for (const item of byId("compare").querySelectorAll("li")) item.classList.toggle("lit", item.dataset.id === id);
}
