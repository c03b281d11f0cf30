// Keeps the data on the screen fresh. A view asks for what it needs while it is drawn; what no view asks for is dropped.

import { call } from "./api.js";
import { redraw } from "./screen.js";

const EVERY_MILLIS = 1000;
const OVERDUE_MILLIS = 4000;

const sources = new Map();
let paused = false;

/**
 * The latest answer to a GET, as `{data, error, outdated, stale}`. While a changed URL loads, the old data stays and is
 * `outdated`; while it cannot be renewed, it is `stale`. A source has one request under way at most, so a slow API is
 * asked less often.
 *
 * @param every the pause between requests
 * @param revision ask again when this changes, whatever the pause
 * @param lasting keep it when the user leaves the page
 * @param method for a dry run, which is a POST that changes nothing
 */
export function watch(name, url, { every = EVERY_MILLIS, revision, lasting, method = "GET", body } = {}) {
  if (!sources.has(name)) sources.set(name, {});
  const source = Object.assign(sources.get(name), { url, every, revision, lasting, method, body, wanted: true });
  if (isDue(source)) load(source);
  source.outdated = source.answeredUrl !== url;
  source.stale = Boolean(source.error) || (source.askedAt && performance.now() - source.askedAt > OVERDUE_MILLIS);
  return source;
}

function isDue(source) {
  if (source.askedAt) return false;
  if (source.answeredUrl !== source.url || source.invalid) return true;
  if (paused || (document.hidden && !source.lasting)) return false;
  const pause = source.error && isPassing(source.error) ? EVERY_MILLIS : source.every;
  return source.answeredRevision !== source.revision || performance.now() - source.answeredAt >= pause;
}

function isPassing(error) {
  return !(error.status >= 400 && error.status < 500);
}

async function load(source) {
  const { url, revision } = source;
  Object.assign(source, { askedAt: performance.now(), invalid: false });
  try {
    Object.assign(source, { data: await call(source.method, url, source.body), error: null, freshAt: Date.now() });
  } catch (error) {
    // The last answer is worth showing through an outage, but not for another question or for something deleted.
    if (url !== source.answeredUrl || !isPassing(error)) source.data = null;
    source.error = error;
  }
  Object.assign(source, { askedAt: null, answeredAt: performance.now(), answeredUrl: url, answeredRevision: revision });
  redraw();
}

/** Runs a view, and drops the sources that it did not ask for. */
export function watching(view) {
  for (const source of sources.values()) source.wanted = false;
  const result = view();
  for (const [name, source] of sources) if (!source.wanted) sources.delete(name);
  return result;
}

export function dropPageSources() {
  for (const [name, source] of sources) if (!source.lasting) sources.delete(name);
}

/** After a change by the user. */
export function refresh() {
  for (const source of sources.values()) source.invalid = true;
  redraw();
}

export function isPaused() {
  return paused;
}

export function togglePause() {
  paused = !paused;
  redraw();
}

/** Whether some part of the page has yet to get its answer. */
export function isLoading() {
  return [...sources.values()].some((source) => !source.lasting && source.outdated);
}

/** Null while all that is shown is fresh; otherwise the time of the oldest data, and why there is none newer. */
export function staleness() {
  const stale = [...sources.values()].filter((source) => source.data && source.stale);
  if (stale.length === 0) return null;
  return {
    since: Math.min(...stale.map((source) => source.freshAt)),
    cause: stale.find((source) => source.error)?.error.message ?? "The admin API is slow to answer.",
  };
}

export function startClock() {
  let drawnAt = 0;
  setInterval(() => {
    // Ages on the screen move on even when nothing is asked.
    if (performance.now() - drawnAt < EVERY_MILLIS && ![...sources.values()].some(isDue)) return;
    drawnAt = performance.now();
    redraw();
  }, EVERY_MILLIS / 4);
}
