// What the pages about brokers share.

import { path } from "../core/address.js";
import { watch } from "../core/live.js";
import { badge } from "./page.js";

const STATES = { ACTIVE: ["good", "Up"], STOPPING: ["warn", "Stopping"], FENCED: ["bad", "Down"] };

export function brokerBadges({ state, draining }) {
  return [badge(...STATES[state]), draining && [" ", badge("info", "Draining")]];
}

export function address({ host, port }) {
  return `${host}:${port}`;
}

/** Unlike other data it is not shown once it is stale: someone would act on an old "safe". */
export function watchRestartSafety(id) {
  const { data, error, stale } = watch(`restart safety of ${id}`, path`/brokers/${id}/restart-safety`, { every: 2000 });
  return { data: stale ? null : data, error, stale };
}
