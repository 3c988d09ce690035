// Each user's likes and skips, for as long as the tab is open.

import { observed } from "./store.js";

const verdicts = observed([], "sessionStorage", "verdicts"); // {user, id, title, verdict}, oldest first

export const userOf = (state) => state.user.trim();
export const verdictsOf = (user) => verdicts.value.filter((each) => each.user === user);
export const verdictOn = (user, id) => verdictsOf(user).find((each) => each.id === id)?.verdict;
export const forgetVerdicts = () => (verdicts.value = []);

/** `verdict` is "like" or "skip". The same one again takes it back. */
export function toggleVerdict(user, { id, title }, verdict) {
  const others = verdicts.value.filter((each) => each.user !== user || each.id !== id);
  verdicts.value = verdictOn(user, id) === verdict ? others : [...others, { user, id, title, verdict }];
}
