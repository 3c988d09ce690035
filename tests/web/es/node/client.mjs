// The official client, as it comes. Prints what it was answered, for the test to judge.
import { Client, errors } from "@elastic/elasticsearch";

const client = new Client({ node: process.argv[2] });
const index = "films";
const query = { multi_match: { query: "crimsn harbour", fields: ["title^3", "overview"] } };
const refusal = (request) => request.catch((error) => error instanceof errors.ResponseError && error.body);

const answers = {
  ping: await client.ping(),
  search: await client.search({ index, query, aggs: { genres: { terms: { field: "genres.keyword" } } } }),
  helper: await client.helpers.search({ index, query, size: 1 }),
  count: await client.count({ index }),
  get: await client.get({ index, id: process.argv[3] }),
  exists: [await client.exists({ index, id: "f1" }), await client.exists({ index, id: "unknown" })],
  mget: await client.mget({ index, ids: ["f1", "unknown"], _source: ["title"] }),
  msearch: await client.msearch({ searches: [{ index }, { query }, { index: "books" }, {}] }),
  refused: await refusal(client.search({ index, query: { script: { script: "true" } } })),
};
console.log(JSON.stringify(answers));
await client.close();
