// Everything that says what is shown lives in the address, after the #, so that any view can be shared as a link.

import { withQuery } from "./address.js";
import { redraw } from "./screen.js";

export function currentRoute() {
  const [path, ...query] = location.hash.slice(1).split("?");
  return { path: path || "/", query: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

/** The decoded names at the pattern's stars, or null if the path does not fit it. */
export function match(pattern, path) {
  const found = new RegExp(`^${pattern.replaceAll("*", "([^/]*)")}$`).exec(path);
  try {
    return found?.slice(1).map(decodeURIComponent) ?? null;
  } catch {
    return null; // A broken percent-escape names nothing.
  }
}

/** A link to this page with some parameters changed; null removes one. */
export function here(changes) {
  const { path, query } = currentRoute();
  return withQuery(`#${path}`, { ...query, ...changes });
}

export function go(link) {
  location.hash = link;
}

/** Changes the address without adding to the history, as for each letter typed into a filter. */
export function amend(changes) {
  history.replaceState(null, "", here(changes));
  redraw();
}
