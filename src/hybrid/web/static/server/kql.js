// The page's filters as one KQL filter. Values of one column are alternatives.

const quoted = (text) => (/^\w+$/.test(text) && !/^(and|or|not)$/i.test(text) ? text : `"${text.replace(/["\\]/g, "\\$&")}"`);

export function kqlOf(filters) {
  const groups = Map.groupBy(filters, ({ test, column }) => `${test} ${column}`);
  const tests = [...groups.values()].map((group) => (group.length > 1 ? `(${group.map(testOf).join(" or ")})` : testOf(group[0])));
  return tests.join(" and ") || undefined;
}

function testOf({ test, column, value }) {
  if (column === "decades") return `(year >= ${value} and year <= ${Number(value) + 9})`;
  if (test === "where") return `${quoted(column)}:${quoted(value)}`;
  if (column !== "rating") return `${quoted(column)} ${test === "min" ? ">=" : "<="} ${value}`;
  // A rating is shown to one decimal, and a bound means what is shown: 8.36 is ★8.4.
  const tenths = Number((value * 10).toFixed(6));
  return test === "min" ? `rating >= ${(Math.ceil(tenths) - 0.5) / 10}` : `rating < ${(Math.floor(tenths) + 0.5) / 10}`;
}
