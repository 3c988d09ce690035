// Swagger UI on this server's OpenAPI document.

const ui = SwaggerUIBundle({
  dom_id: "#reference",
  validatorUrl: null, // it would send this address to another host
  tryItOutEnabled: true,
  plugins: [() => ({
    statePlugins: {
      auth: {
        wrapActions: {
          authorize: (authorize) => (given) => {
            authorize(given);
            load(given.key.value);
          },
        },
      },
      // An example is made up, so none may be written to the index with one click.
      spec: {
        wrapSelectors: {
          allowTryItOutFor: (_, system) => (_state, path, method) =>
            !system.specSelectors.specJson().getIn(["paths", path, method, "tags"])?.includes("Changes"),
        },
      },
    },
  })],
});

/** The examples name films only once the server knows that this caller may see them. */
async function load(key) {
  const answer = await fetch("openapi.json", { headers: key ? { Authorization: `Bearer ${key}` } : {} });
  const servers = [{ url: new URL(".", location).href }]; // a proxy may have added a prefix
  ui.specActions.updateSpec(JSON.stringify({ ...(await answer.json()), servers }));
}

load();
