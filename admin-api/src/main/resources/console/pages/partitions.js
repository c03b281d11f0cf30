import { here } from "../core/route.js";
import { toolbar } from "../parts/list.js";
import { heading, link, muted } from "../parts/page.js";
import { partitionPages } from "../parts/partitions.js";
import { healthChoice } from "../parts/sync.js";

export function partitionsPage({ health, broker, after }) {
  const everywhere = link(here({ broker: null, after: null }), "Show all brokers");
  return [
    heading({ title: "Partitions" }),
    toolbar(healthChoice(), broker && muted(`With a replica on broker ${broker}. `, everywhere)),
    partitionPages({ health, broker, after }),
  ];
}
