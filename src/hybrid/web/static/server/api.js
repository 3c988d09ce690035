// Calls to the server, and the key that they carry.

import { observed } from "../state/store.js";

const TIMEOUT_MS = 10_000;

export const access = observed({}, "sessionStorage", "access"); // {key, admin}
export const prompt = observed(null); // which key is being asked for: "api" or "admin"
export const askForKey = (which) => (prompt.value = which);

/** The decoded answer. A failure has a `status`, unless no answer came: then it may have `timedOut`. */
export async function call(path, { body, signal, key = access.value.key, ...options } = {}) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: { ...(key && { Authorization: `Bearer ${key}` }), ...(body && { "Content-Type": "application/json" }) },
      body: body && JSON.stringify(body),
      signal: AbortSignal.any([patience.signal, signal].filter(Boolean)),
      ...options,
    });
    if (response.ok) return response.status === 204 ? null : await response.json();
    const { error } = await response.json().catch(() => ({})); // a proxy answers in HTML
    throw Object.assign(new Error(error ?? `HTTP ${response.status}`), { status: response.status });
  } catch (error) {
    throw Object.assign(new Error(error.message), { status: error.status, timedOut: patience.signal.aborted });
  } finally {
    clearTimeout(timer);
  }
}

/** Whether the same call may succeed later. */
export const isTransient = ({ status }) => !status || status === 429 || status >= 500;

export const search = (body, signal) => call("search", { body: { query: "", ...body }, signal });
export const filmPath = (id) => `movies/${encodeURIComponent(id)}`;
