// An ordinary Searchkit page. Only the host says that it is not talking to Elasticsearch.
const host = "http://127.0.0.1:8000/es";
const index = "films";

const searchkit = new Searchkit({
  connection: { host }, // where the server has a key, add `apiKey` with a token from `hybrid token`
  search_settings: {
    search_attributes: [{ field: "title", weight: 3 }, "overview"],
    result_attributes: ["title", "year"],
    highlight_attributes: ["title"],
    facet_attributes: [
      { attribute: "genres", field: "genres.keyword", type: "string" },
      { attribute: "year", field: "year", type: "numeric" },
    ],
    sorting: {
      default: { field: "_score", order: "desc" },
      _newest: { field: "year", order: "desc" },
    },
  },
});

const { configure, searchBox, refinementList, rangeInput, sortBy, hits, pagination } = instantsearch.widgets;
const orders = [
  { label: "Best match", value: index },
  { label: "Newest", value: `${index}_newest` },
];
const item = (hit, { html, components }) =>
  html`${components.Highlight({ hit, attribute: "title" })} <time>${hit.year}</time>`;

instantsearch({ indexName: index, searchClient: SearchkitInstantsearchClient(searchkit), insights: false })
  .addWidgets([
    configure({ hitsPerPage: 10 }),
    searchBox({ container: "#search" }),
    refinementList({ container: "#genres", attribute: "genres", searchable: true }),
    rangeInput({ container: "#year", attribute: "year" }),
    sortBy({ container: "#sort", items: orders }),
    hits({ container: "#hits", templates: { item } }),
    pagination({ container: "#pages" }),
  ])
  .start();
