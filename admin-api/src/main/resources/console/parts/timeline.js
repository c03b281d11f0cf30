// Events, newest first.

import { links, withQuery } from "../core/address.js";
import { h } from "../core/dom.js";
import { ago, clock, dateAndClock, words } from "../core/format.js";
import { watch } from "../core/live.js";
import { empty, link, loaded, section } from "./page.js";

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
  const parts = [subject(event), ...outcome(event)].filter(Boolean);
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

export function recentEvents(filter = {}) {
  const events = watch("events", withQuery("/events", { ...filter, limit: 8 }));
  const content = loaded(events, ({ items }) => timeline(items));
  return section("Recent events", content, link(withQuery("#/events", filter), "All events"));
}
