// Events, newest first.

import { links, withQuery } from "../core/address.js";
import { h } from "../core/dom.js";
import { ago, clock, dateAndClock, plural, words } from "../core/format.js";
import { watch } from "../core/live.js";
import { empty, link, loaded, section } from "./page.js";

const RECENT_ROWS = 8;
const RECENT_EVENTS = 200;

const TONES = [
  ["bad", /^(BROKER_(DOWN|SILENT)|DISK_REPLACED|REPLICA_DAMAGED|UNCLEAN_ELECTION)$/],
  ["warn", /^(BROKER_STOPPING|FOLLOWER_(LAGGING|SLOW)|LEADER_(DISK_SLOW|CUT_OFF)|.*_DISK_FULL)$/],
  ["good", /^(BROKER_UP|FOLLOWER_CAUGHT_UP)$/],
];

function subject({ topic, partition, broker }) {
  if (partition != null) return link(links.partition(topic, partition), `${topic}/${partition}`);
  if (topic != null) return link(links.topic(topic), topic);
  return broker != null && link(links.broker(broker), `Broker ${broker}`);
}

function outcome({ isr, leader, leaderEpoch, detail }) {
  const leadership = leader == null ? "no leader" : `broker ${leader} leads in epoch ${leaderEpoch}`;
  return [isr && leadership, isr && `ISR ${isr.join(", ") || "empty"}`, detail].filter(Boolean);
}

function entry(event) {
  const { id, reason, timeMillis } = event;
  const today = new Date(timeMillis).toDateString() === new Date().toDateString();
  const parts = event.summary ? [event.summary] : [subject(event), ...outcome(event)].filter(Boolean);
  return h(
    "li",
    { key: id, class: TONES.find(([, reasons]) => reasons.test(reason))?.[0] ?? "plain" },
    h("strong", null, words(reason)),
    h("time", { title: ago(timeMillis) }, today ? clock(timeMillis) : dateAndClock(timeMillis)),
    h(
      "p",
      null,
      parts.map((part, i) => [i > 0 && " · ", part]),
    ),
  );
}

export function timeline(events) {
  if (events.length === 0) return empty("No events", "Changes of leaders, ISRs, brokers and topics appear here.");
  return h("ol", { class: "card timeline" }, events.map(entry));
}

/** One broker's failure changes many partitions. Their events share a row, so that its own event stays in sight. */
function folded({ items, nextBefore }) {
  const runs = [];
  for (const event of items) {
    const last = runs.at(-1)?.[0];
    if (event.partition != null && last?.partition != null && last.reason === event.reason) runs.at(-1).push(event);
    else runs.push([event]);
  }
  return runs.flatMap((run) => {
    const partitions = new Set(run.map(({ topic, partition }) => `${topic}/${partition}`)).size;
    if (partitions <= 3) return run;
    const cutOff = nextBefore != null && run === runs.at(-1);
    return { ...run[0], summary: `${cutOff ? "At least " : ""}${plural(partitions, "partition")}` };
  });
}

export function recentEvents(filter = {}) {
  const events = watch("events", withQuery("/events", { ...filter, limit: RECENT_EVENTS }));
  const content = loaded(events, (page) => timeline(folded(page).slice(0, RECENT_ROWS)));
  return section("Recent events", content, link(withQuery("#/events", filter), "All events"));
}
