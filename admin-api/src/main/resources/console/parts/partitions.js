// Partitions as cards, each with the picture of its logs.

import { links, withQuery } from "../core/address.js";
import { h } from "../core/dom.js";
import { count, duration, plural } from "../core/format.js";
import { watch } from "../core/live.js";
import { pager } from "./list.js";
import { logLegend, logPicture } from "./log-picture.js";
import { empty, link, loaded, muted } from "./page.js";
import { partitionBadge } from "./sync.js";

const PER_PAGE = 24;

export const partitionKey = ({ topic, partition }) => `${topic}/${partition}`;

export function partitionLink(place) {
  return link(links.partition(place.topic, place.partition), h("span", { class: "name" }, partitionKey(place)));
}

export function lsoHolder({ topic, partition, lsoHeldBy }) {
  if (!lsoHeldBy) return null;
  const { transactionalId, producerId, firstOffset, sinceMillis } = lsoHeldBy;
  const who = h("bdi", { class: "name" }, transactionalId ?? `producer ${producerId}`);
  return h(
    "p",
    { class: "holder" },
    `LSO held at ${count(firstOffset)} by the transaction of `,
    link(withQuery("#/transactions", { topic, partition }), who),
    sinceMillis != null && `, open for ${duration(Date.now() - sinceMillis)}`,
  );
}

function partitionCard(partition) {
  const { leader, leaderEpoch } = partition;
  return h(
    "article",
    { key: partitionKey(partition), class: "card partition", "aria-label": partitionKey(partition) },
    h(
      "header",
      null,
      h("h3", null, partitionLink(partition)),
      muted(leader == null ? `No leader, epoch ${leaderEpoch}` : `Broker ${leader} leads in epoch ${leaderEpoch}`),
      partitionBadge(partition),
    ),
    logPicture(partition),
    lsoHolder(partition),
  );
}

export function partitionCards(partitions) {
  return h("div", { class: "columns filled" }, partitions.map(partitionCard));
}

export function partitionPages(filter) {
  const partitions = watch("partitions", withQuery("/partitions", { ...filter, limit: PER_PAGE }));
  return loaded(partitions, ({ items, nextAfter, total }) => [
    items.length === 0 ? empty("No partitions", "None fits this filter now.") : [partitionCards(items), logLegend()],
    pager(partitions, nextAfter, total > 0 && plural(total, "partition")),
  ]);
}
