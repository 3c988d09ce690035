// The API's reference, drawn from its OpenAPI document. Every operation can be tried.

import { send } from "./api.js";
import { h } from "./dom.js";

const { paths, components } = await (await fetch("openapi.json")).json();
const [nav, main] = ["nav", "main"].map((tag) => document.querySelector(tag));

for (const [path, methods] of Object.entries(paths)) {
  for (const [method, operation] of Object.entries(methods)) {
    const name = () => [h(`span.method.${method}`, {}, method.toUpperCase()), ` ${path}`];
    nav.append(h("a", { href: `#${operation.operationId}` }, name()));
    main.append(h("section", { id: operation.operationId }, h("h2", {}, name()), describe(path, operation)));
  }
}
for (const [name, schema] of Object.entries(components.schemas)) {
  main.append(h("section", { id: name }, h("h2", {}, name), h("p", {}, schema.description), fieldTable(fieldsOf(schema))));
}
document.getElementById(location.hash.slice(1))?.scrollIntoView();

function describe(path, { summary, parameters, requestBody, responses }) {
  const body = requestBody?.content["application/json"];
  const fields = body ? fieldsOf(components.schemas[nameOf(body.schema)]) : parameters;
  const answers = Object.entries(responses).map(([status, { description, content = {} }]) =>
    [h("code", {}, status), typeOf({ anyOf: Object.values(content).map(({ schema }) => schema) }), description]);
  return [
    h("p", {}, `${summary}.`),
    fields.length ? fieldTable(fields) : null,
    table(["Status", "Body", "Meaning"], answers),
    trial(path, parameters, body?.example),
  ];
}

function fieldsOf({ properties, required }) {
  return Object.entries(properties).map(([name, schema]) =>
    ({ name, schema, required: required.includes(name), description: schema.description }));
}

function fieldTable(fields) {
  const requiredFirst = fields.toSorted((a, b) => b.required - a.required);
  return table(["Field", "Type", "Meaning"], requiredFirst.map(({ name, schema, required, description }) => [
    [h("code", {}, name), required ? h("small", {}, " required") : null],
    [typeOf(schema), h("small", {}, limitsOf(schema))],
    description,
  ]));
}

function table(titles, rows) {
  return h("table", {},
    h("thead", {}, h("tr", {}, titles.map((title) => h("th", {}, title)))),
    h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell))))));
}

function nameOf({ $ref }) {
  return $ref.split("/").at(-1);
}

function typeOf(schema) {
  if (schema.$ref) return h("a", { href: `#${nameOf(schema)}` }, nameOf(schema));
  if (schema.anyOf) return schema.anyOf.map((option, place) => [place ? " or " : null, typeOf(option)]);
  if (schema.enum) return schema.enum.join(" | ");
  return schema.items ? ["list of ", typeOf(schema.items)] : schema.type;
}

function limitsOf(schema) {
  const all = Object.assign({}, schema, ...(schema.anyOf ?? []));
  return [
    "maximum" in all && `${all.minimum} to ${all.maximum}`,
    all.maxLength && `up to ${all.maxLength} characters`,
    (all.maxItems ?? all.maxProperties) && `up to ${all.maxItems ?? all.maxProperties}`,
    all.default && typeof all.default !== "object" && `default ${all.default}`,
  ].filter(Boolean).map((limit) => ` · ${limit}`);
}

function trial(path, parameters, example) {
  const query = new URLSearchParams(parameters.filter((one) => "example" in one).map(({ name, example }) => [name, example]));
  const address = h("input", { "aria-label": "Path", value: path.replace("{id}", "1") + (query.size ? `?${query}` : "") });
  const body = example && h("textarea", { "aria-label": "Body", rows: 2, spellcheck: "false" }, JSON.stringify(example));
  const output = h("pre", { tabindex: 0, "aria-live": "polite" });
  async function onsubmit(event) {
    event.preventDefault();
    try {
      const response = await send(`./${address.value.replace(/^\/+/, "")}`, { body: body?.value });
      const json = response.headers.get("content-type") === "application/json";
      const text = json ? JSON.stringify(await response.json(), null, 2) : await response.text();
      output.textContent = `${response.status} ${response.statusText}\n${text}`;
    } catch (error) {
      output.textContent = error.message;
    }
  }
  return h("form.trial", { onsubmit }, address, h("button.primary", {}, "Send"), body, output);
}
