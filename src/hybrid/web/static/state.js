// What is being asked. It lives in the address, so a search can be shared; likes and skips live in the tab.

const SINGLE = ["q", "user", "view", "sort", "decade", "person", "rating", "unseen"];
const NO_FILTERS = { genres: [], where: [], decade: "", person: "", rating: "", unseen: "" };
const REMEMBERED = 50; // likes, and skips

export const state = { recent: [], skipped: [], ...JSON.parse(sessionStorage.getItem("taste")) };
let changed;

/** Read the address, and call `listener` now and after every change. */
export function follow(listener) {
  changed = listener;
  onpopstate = () => {
    const address = new URLSearchParams(location.search);
    for (const name of SINGLE) state[name] = address.get(name) ?? "";
    state.genres = address.getAll("genre");
    state.where = [...address].filter(([name]) => /^where\[.*]$/s.test(name)).map(([name, value]) => [name.slice(6, -1), value]);
    changed();
  };
  onpopstate();
}

export function update(changes) {
  Object.assign(state, changes);
  sessionStorage.setItem("taste", JSON.stringify({ recent: state.recent, skipped: state.skipped }));
  const address = new URL(location.pathname, location.href);
  address.search = new URLSearchParams([
    ...SINGLE.filter((name) => state[name]).map((name) => [name, state[name]]),
    ...state.genres.map((genre) => ["genre", genre]),
    ...state.where.map(([column, value]) => [`where[${column}]`, value]),
  ]);
  changed();
  // Back undoes a choice, but not each keystroke.
  const typed = ["q", "user"].includes(Object.keys(changes).join());
  if (address.href !== location.href) history[typed ? "replaceState" : "pushState"](null, "", address);
}

/** Take every filter off, then make these changes. */
export const startOver = (changes) => update({ ...NO_FILTERS, ...changes });

export const isIn = (list, film) => state[list].some(({ id }) => id === film.id);

/** Put the film in "recent" or "skipped", or take it out if it is there. It is never in both. */
export function toggleTaste(list, film) {
  const others = (films) => films.filter(({ id }) => id !== film.id);
  const changes = { recent: others(state.recent), skipped: others(state.skipped) };
  if (!isIn(list, film)) changes[list] = [...changes[list], { id: film.id, title: film.title }].slice(-REMEMBERED);
  update(changes);
}

/** The state as the body of POST /search. */
export function request() {
  const decade = state.decade ? Number(state.decade) : null;
  return {
    query: state.q,
    genres: state.genres,
    where: Object.fromEntries(state.where),
    year_min: decade,
    year_max: decade && decade + 9,
    min_rating: state.rating ? Number(state.rating) : null,
    person: state.person || null,
    user: state.user.trim() || null,
    unseen: Boolean(state.unseen),
    recent: state.recent.map(({ id }) => id),
    skipped: state.skipped.map(({ id }) => id),
  };
}
